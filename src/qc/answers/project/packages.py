"""Shows a tree as packages, says which one a question means, and makes a finding from facts."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple, TypeVar

from qc.answers.citations import cited, quoted
from qc.answers.deadline import check_deadline
from qc.answers.findings import Finding, Inquiry
from qc.answers.project.documents import Document
from qc.answers.project.manifests import MANIFEST, Fact, Manifest, read_manifest
from qc.answers.question.names import fold
from qc.answers.relations.imports import resolver_of
from qc.answers.relations.records import Site
from qc.answers.relations.sources import SourceFile, file_at, terms_of
from qc.base.conventions import VENDORED
from qc.base.english.lexicon import FUNCTION_WORDS, word_set
from qc.index.kinds import CONFIG, classify_paths
from qc.index.modules.files import folder_of, folders_above, join, lies_in, name_of

T = TypeVar("T")

# These mean the whole project, or say nothing of which part.
_WHOLE = word_set(
    "project repo repository codebase monorepo code thing whole overall current currently exactly "
    "use uses used using need needs needed require requires required version versions root"
)
_NO_NAMES = _WHOLE | (FUNCTION_WORDS - {"next"})  # Next.js is asked for as "next".
_ASIDE = VENDORED | word_set(
    "example examples sample samples demo demos fixtures testdata __fixtures__ templates template "
    "test tests e2e bench benches benchmarks vendor-bin docs doc website"
)
_SAME_PART = (
    word_set("frontend front-end web ui client webapp dashboard"),
    word_set("backend back-end api server"),
    word_set("docs documentation website site"),
)
_MOST_FACTS = 12


class Meant(NamedTuple):
    """Is the folder of the package that a topic names, and the topic's other words."""

    folder: str
    words: tuple[str, ...]
    is_named: bool = False


def stem(word: str) -> bytes:
    return b"".join(terms_of(word.replace("-", "_")))


def is_aside(path: str) -> bool:
    """Says whether a file lies among examples, tests, docs or copies of other projects."""
    return any(it in _ASIDE or it.startswith(".") for it in path.lower().split("/")[:-1])


class Project:
    """Gives one inquiry the files that it may see. What is read of them is kept with the index."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self._sources = inquiry, inquiry.sources
        self.files = resolver_of(inquiry.sources).files
        tokens = re.findall(
            r"[@.]?\w[\w+#]*(?:[./-]\w+)*", inquiry.topic.text.lower().replace("'s", "")
        )
        self.words = tuple(it for it in tokens if it not in _NO_NAMES)
        self.said = frozenset((*inquiry.said, *tokens))

    def kept(self, key: tuple[object, ...], make: Callable[[], T]) -> T:
        """Makes something once for each state of the tree. It must not depend on who asks."""
        cache = self.files.tree.cache
        if key not in cache:
            cache[key] = make()
        found: T = cache[key]
        return found

    def admits(self, path: str) -> bool:
        check_deadline(self.inquiry)
        scope = self.inquiry.scope
        kind = classify_paths([path.encode(errors="replace")])[0][0] if any(scope) else CONFIG
        return path in self.files and scope.admits(path, kind) and self._sources.allow(path)

    def file(self, path: str) -> SourceFile | None:
        return file_at(self._sources, path) if self.admits(path) else None

    def document(self, path: str) -> Document:
        check_deadline(self.inquiry)
        return self.kept((Document, path), lambda: Document(path, self.files.tree.text(path)))

    def text(self, path: str) -> str:
        return self.document(path).text if self.admits(path) else ""

    def matching(self, pattern: re.Pattern[str], folder: str | None = None) -> list[str]:
        """Lists the files whose whole path matches, or those in a folder whose name does."""
        if folder is not None:
            paths = [it for it in self.files.inside(folder) if pattern.fullmatch(name_of(it))]
        else:
            every = self.files.all()
            paths = self.kept((pattern,), lambda: sorted(filter(pattern.fullmatch, every)))
        return list(filter(self.admits, paths))

    def manifest(self, path: str) -> Manifest:
        return self.kept((Manifest, path), lambda: read_manifest(self.document(path)))

    def manifests(self, folder: str | None = None) -> list[Manifest]:
        paths = self.matching(MANIFEST, folder)
        return sorted(map(self.manifest, paths), key=lambda it: (it.path.count("/"), -it.rank))

    def folders(self) -> list[str]:
        """Lists the packages' folders, those of the product first."""
        paths = sorted(self.matching(MANIFEST), key=lambda it: (is_aside(it), it.count("/")))
        return list(dict.fromkeys(map(folder_of, paths)))

    def home(self) -> str:
        """Gives the folder of the package that the asker is in, or that the scope names."""
        folders = self.folders()
        if folders and any(self.inquiry.scope) and "" not in folders:
            return folders[0]
        return next((it for it in folders_above(f"{self._sources.folder}/_") if it in folders), "")

    def around(self, folder: str) -> list[str]:
        """Lists a folder and those above it, which a package inherits from."""
        return list(dict.fromkeys(folders_above(join(folder, "_"))))

    def meant(self, words: Sequence[str] | None = None) -> Meant:
        """Finds the package that some of the words name, by its folder or its own name."""
        words = tuple(self.words if words is None else words)
        folders = [it for it in self.folders() if it] if words else []
        runs = [(at, size) for size in (3, 2, 1) for at in range(len(words) - size + 1)]
        for is_loose in (False, True):
            for at, size in runs:
                typed = "-".join(words[at : at + size])
                alike = next((it for it in _SAME_PART if typed in it), ()) if is_loose else ()
                named = [it for it in folders if self._is_called(it, {typed, *alike}, is_loose)]
                if is_loose:
                    named = [it for it in named if not is_aside(f"{it}/")]
                if len(named) == 1 or (named and not is_loose):
                    return Meant(named[0], words[:at] + words[at + size :], True)
        return Meant(self.home(), words)

    def _is_called(self, folder: str, names: set[str], is_loose: bool) -> bool:
        own = {folder.lower(), name_of(folder).lower().replace("_", "-")}
        if is_loose:
            own |= {name_of(folder).lower().rpartition("-")[2]}
            for manifest in self.manifests(folder):
                own |= {manifest.name.lower(), manifest.name.lower().rpartition("/")[2]}
        return not own.isdisjoint(names)

    def is_own_name(self, word: str) -> bool:
        """Says whether a word is the name of the whole project."""
        names = [name_of(self._sources.index.root), *(it.name for it in self.manifests(""))]
        names = [name_of(re.sub(r"/v\d+$", "", it)) for it in names]
        return fold(word) in map(fold, names)

    def unexplained(self, words: Iterable[str], allowed: Container[str] = ()) -> list[str]:
        return [it for it in words if it not in allowed and not self.is_own_name(it)]

    def nearest_first(self, facts: Iterable[Fact], folder: str) -> list[Fact]:
        """Orders facts: the package's own, those that it inherits, those below it, and the rest."""
        above = self.around(folder)

        def distance(fact: Fact) -> tuple[int, int]:
            if (own := folder_of(fact.path)) in above:
                return 0, above.index(own)
            return (3 if not lies_in(own, folder) else 2 if is_aside(fact.path) else 1), 0

        return sorted(facts, key=distance)

    def _site(self, fact: Fact) -> Site | None:
        file = self.file(fact.path)
        return Site(file, fact.line, "", "use") if file else None

    def stated(self, fact: Fact) -> str:
        """Words a fact with its place. If it may not be quoted, the hit is left to say it."""
        site = self._site(fact)
        text = site and quoted(self.inquiry, site, fact.text)
        return f"{text}, in {site.file}" if site and text else f"see {site or 'the hits'}"

    def finding(
        self, facts: Sequence[Fact], confidence: float, remark: str = "", *, is_list: bool = False
    ) -> Finding | None:
        """States the first fact, and cites them all."""
        facts = [it for it in facts if self.file(it.path)][: None if is_list else _MOST_FACTS]
        if not (sites := list(filter(None, map(self._site, facts)))):
            return None
        command = ["sed", "-n", f"{facts[0].line}p", f"./{facts[0].path}"]
        if is_list or facts[0].line == 1:
            command = ["cat", f"./{facts[0].path}"]
        return cited(self.inquiry, sites, confidence, self.stated(facts[0]) + remark, command)
