"""The one place that decides whether qc may say "all", "nothing" or "nowhere".

A search covers only the indexed files that it had the budget and permission to read. `completeness`
searches the rest of the project for the same words, and its result words whatever could still hide
a match. Answers and briefs take their claims from that result, and make none of their own.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from qc.answers.relations.lines import lines_of
from qc.answers.relations.records import Found
from qc.answers.relations.scope import EVERYWHERE, TESTS, Scope
from qc.answers.relations.sources import Sources, offsets_of
from qc.base.display import counted
from qc.base.nearness import path_from
from qc.base.project import checkout_around
from qc.index.kinds import CHANGELOG, DOC, SOURCE, TEST, TRANSLATION, classify_paths
from qc.index.symbols import language_of
from qc.planning import actions as p

if TYPE_CHECKING:
    from qc.index.gaps import Gap, Gaps

# Neither a denied path nor a count of them is ever told.
WITHHELD = "some files were not searched, as they are withheld by a Read rule"
CUT_SHORT = "a search was cut short"

# How many skipped files and bytes may be read. Counting them, not time, keeps answers repeatable.
_QUICK, _THOROUGH = (64, 2 << 20), (50_000, 512 << 20)
_NAMED = 3
# Lock files and source maps repeat many names, and hold no code.
_LISTS_OF_NAMES = (".map", ".lock", ".sum", "lock.json", "lock.yaml", "shrinkwrap.json")


def listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - _NAMED:,} more" if len(items) > _NAMED else ""
    return ", ".join(items[:_NAMED]) + more


class Completeness(NamedTuple):
    """What could hide a further match.

    `holding` names the skipped files that have one of the words, and `unsearched` the paths that
    were not read, each with why. `unread` counts the indexed files past the search's budget.
    `respelled` names the files that have a word with its accents stored in Unicode's other form.
    `empty_scope` is a place that was to be searched and holds no file, as when it is mistyped.
    """

    holding: tuple[str, ...] = ()
    unsearched: tuple[str, ...] = ()
    unread: int = 0
    withheld: bool = False
    stopped_early: bool = False
    respelled: tuple[str, ...] = ()
    empty_scope: str = ""

    @property
    def is_shown(self) -> bool:
        """Says whether the search found all that there is."""
        return not any(self)

    @property
    def nothing(self) -> str:
        return "nothing" if self.is_shown else "none of the files read"

    @property
    def no_file(self) -> str:
        return "no file of the project" if self.is_shown else "none of the files read"

    @property
    def nowhere(self) -> str:
        return "nowhere" if self.is_shown else "in none of the files read"

    @property
    def caveat(self) -> str:
        """Words what could hide a match, as clauses to append to a reason."""
        clauses = (
            self.unread and f"{counted(self.unread, 'more file')} may have it",
            self.holding and f"it is also in {listed(self.holding)}, which qc does not index",
            self.unsearched and f"not searched: {listed(self.unsearched)}",
            self.respelled and f"it is in {listed(self.respelled)}, in another Unicode form",
            self.empty_scope and f"there is no file {self.empty_scope}",
            self.withheld and WITHHELD,
            self.stopped_early and CUT_SHORT,
        )
        return "".join(f"; {clause}" for clause in clauses if clause)


def _could_hold(relation: str, path: str, kind: int, why: str) -> bool:
    if not relation:
        return True
    if kind in (DOC, CHANGELOG, TRANSLATION) or path.lower().endswith(_LISTS_OF_NAMES):
        return False
    if why == "binary":  # Source may only look binary.
        return kind <= TEST or bool(language_of(path).name)
    is_environment = path.endswith(".env") or path.rpartition("/")[2].startswith(".env.")
    return not is_environment or relation in (p.DEFINITION, p.PLACE, p.USES)


@lru_cache(maxsize=4096)
def _files_that_count(gap: Gap, scope: Scope, relation: str) -> list[str]:
    kinds, _ = classify_paths(list(map(os.fsencode, gap.files)))
    files = zip(gap.files, kinds, strict=True)
    return [
        it
        for it, kind in files
        if _could_hold(relation, it, kind, gap.why) and scope.admits(it, kind)
    ]


def _has_any(words: Sequence[str], text: bytes) -> bool:
    return any(next(offsets_of(word, text), None) is not None for word in words)


class _GapSearch:
    """Searches the files outside the index for a text that `holds`, until its budget is spent."""

    def __init__(
        self, sources: Sources, gaps: Gaps, holds: Callable[[bytes], bool], budget: tuple[int, int]
    ) -> None:
        self._sources, self._gaps, self._holds = sources, gaps, holds
        self._files_left, self._bytes_left = budget
        self.holding: list[str] = []
        self.unsearched: list[str] = []
        self.withheld = False

    def run(self, gaps: Iterable[Gap], scope: Scope, relation: str) -> None:
        for gap in gaps:
            if gap.why == "symlink" and (not any(scope) or scope.may_admit_below(f"{gap.path}/")):
                self._search(gap, gap.files)  # It may lead to a folder.
            elif gap.files:
                if files := _files_that_count(gap, scope, relation):
                    self._search(gap, files)
            elif gap.path.endswith("/"):
                if scope.may_admit_below(gap.path):
                    self._note(self.unsearched, gap.path, gap.why)
            elif _files_that_count(gap._replace(files=(gap.path,)), scope, relation):
                self._note(self.unsearched, gap.path, gap.why)

    def _note(self, notes: list[str], path: str, why: str) -> None:
        # A rule may deny all that is in a folder without matching the folder itself.
        if self._sources.allow(f"{path}*" if path.endswith("/") else path):
            notes.append(f"{path_from(self._sources.folder, path)} ({why})")
        else:
            self.withheld = True

    def _search(self, gap: Gap, files: Sequence[str]) -> None:
        # Part of a folder would prove nothing, so it is searched whole or not at all.
        fits = len(files) <= self._files_left
        if (texts := self._gaps.read(files, self._bytes_left) if fits else None) is None:
            self._note(self.unsearched, gap.path, gap.why)
            return
        self._files_left -= len(files)
        for path, text in zip(files, texts, strict=True):
            if isinstance(text, str):
                self._note(self.unsearched, path, text)
            elif text:
                self._bytes_left -= len(text)
                if self._holds(text):
                    self._note(self.holding, path, gap.why)


def _other_forms(words: Sequence[str]) -> list[str]:
    """Spells "é" both as one character and as two, which look the same and compare unequal."""
    forms = (normalize(form, word) for word in words for form in ("NFC", "NFD"))
    return [word for word in dict.fromkeys(forms) if word not in words]


def _empty_scope(sources: Sources, gaps: Sequence[Gap], scope: Scope) -> str:
    """Words the places that a scope names, if no file lies there."""
    globs = tuple(it for it in scope.globs if not it.startswith("!"))
    named = Scope(globs, "" if scope.within == TESTS else scope.within)
    places = [f"{sources.index.root}/{it}" for it in (*globs, named.within) if it]
    if not places or any(map(os.path.lexists, places)):
        return ""
    paths = (*sources.paths(), *(it for gap in gaps for it in gap.files or (gap.path,)))
    return "" if any(named.admits(path, SOURCE) for path in paths) else str(named)


def _notebooks(sources: Sources) -> list[Gap]:
    """Lists the notebooks. Only their cells are indexed, and a text may be in an output."""
    from qc.index.gaps import NOTEBOOK, Gap

    return [Gap(it, "outputs", (it,)) for it in sources.paths() if it.endswith(NOTEBOOK)]


def completeness(
    sources: Sources,
    found: Found,
    scope: Scope = EVERYWHERE,
    *,
    relation: str = "",
    thorough: bool = False,
    with_untracked: bool = False,
    holds: Callable[[bytes], bool] | None = None,
) -> Completeness:
    """Says whether `found` is all that the scope holds, and if not, what could hide the rest.

    `relation` is what was sought, if not just a text: then no document or lock file can hold a
    match. Unless it is to be `thorough`, it reads only a few skipped files and names the others,
    which keeps an ordinary answer quick. `with_untracked` also names the folders of dependencies.
    `holds` says whether a skipped file's text has a match, if the words alone do not.
    """
    stopped_early = not (found.complete or found.unread or found.withheld)
    own = Completeness((), (), found.unread, found.withheld, stopped_early)
    if found.unread and not thorough:  # It is plainly not all, whatever the other files hold.
        return own
    words = [word for word in dict.fromkeys(found.words) if word]
    outside, forms = sources.gaps(), _other_forms(words)
    respelled = [lines_of(sources, form, scope) for form in forms]
    holds = holds or partial(_has_any, words + forms)
    search = _GapSearch(sources, outside, holds, _THOROUGH if thorough else _QUICK)
    gaps = outside.all
    if thorough:
        gaps = [*filter(None, (it if it.files else outside.listed(it) for it in gaps))]
    if with_untracked:
        gaps = [*gaps, *outside.untracked_folders()]
    if not (relation or found.sites):
        gaps = [*gaps, *_notebooks(sources)]
    search.run(gaps, scope, relation)
    if relation in (p.SUBTYPES, p.IMPORTERS):  # A line's shape can show only a definition or a use.
        search.unsearched += [f"{file} (no parser)" for file in dict.fromkeys(found.unparsed)]
    return own._replace(
        holding=tuple(search.holding),
        unsearched=tuple(search.unsearched),
        withheld=search.withheld or any(it.withheld for it in (found, *respelled)),
        respelled=tuple({str(site.file): None for it in respelled for site in it.sites}),
        empty_scope="" if found.sites else _empty_scope(sources, gaps, scope),
    )


def subfolder_caveat(root: str) -> str:
    """Says, as a clause to append to a reason, that a tree is only a part of its repository."""
    if (checkout := checkout_around(root) or root) == root:
        return ""
    from qc.index.place import is_ignored

    if is_ignored(checkout, root):
        return ""
    return f"; only the subfolder {os.path.relpath(root, checkout)}/ of the repository was searched"
