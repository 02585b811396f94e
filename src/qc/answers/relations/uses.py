"""Finds the calls and other uses of a name, and leaves out those of its namesakes."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from qc.answers.question.names import Name
from qc.answers.relations.aliases import (
    Alias,
    Spelling,
    aliases_in,
    assigned_aliases,
    dashed,
    default_aliases,
    spellings_of,
)
from qc.answers.relations.binding.binder import binder_of
from qc.answers.relations.binding.constructors import Construction
from qc.answers.relations.binding.expressions import Access
from qc.answers.relations.binding.meanings import Definition, Variable
from qc.answers.relations.binding.rules import CONSTRUCTORS
from qc.answers.relations.binding.targets import Target, Verdict
from qc.answers.relations.definitions import meant_by
from qc.answers.relations.records import PASSED, UNCERTAIN, Found, Site
from qc.answers.relations.references import (
    CALL,
    IMPORT,
    QUOTED,
    STRING,
    Occurrence,
    bind,
    is_bare_call,
    is_construction,
    occurrences,
)
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import MAX_PARSED_FILES, Scan, SourceFile, Sources
from qc.base.display import counted
from qc.index.symbols import CALLABLE_KINDS

_BY_ROLE = {CALL: 1.0, "use": 0.8, "type": 0.8, "assignment": 0.8, STRING: 0.8, IMPORT: 0.02}
_BY_SHAPE = 0.85
# A use is worth showing wherever it is, so a file's prior counts for less than in a definition.
_PRIOR_POWER = 0.5


class _Judged(NamedTuple):
    """Is a line with a verdict, which may still wait on what other files define."""

    file: SourceFile
    line: int
    word: str
    role: str
    verdict: Verdict
    is_access: bool = False
    parsed: bool = True


class _Search:
    """Reads the files that have a name, or any other word for it, and judges each reference."""

    def __init__(
        self,
        sources: Sources,
        name: Name,
        own: Collection[Definition],
        scope: Scope,
        roles: Collection[str],
    ) -> None:
        self._sources, self._scope, self._roles = sources, scope, roles
        self._binder = binder_of(sources)
        self._target = Target(self._binder, name, own)
        self._construction = Construction.of(self._binder, name, own) if CALL in roles else None
        self._is_function = any(it.symbol.kind in CALLABLE_KINDS for it in own)
        self._may_be_passed = any(it.symbol.kind == "function" for it in own)
        self._judged: list[_Judged] = []
        self._passed: list[Site] = []
        self._files_with_sites = set[str]()
        self._namesakes = 0
        # The words to look for, each with the aliases that made it. The name itself has none.
        self._words: dict[str, list[Alias]] = {}

    def run(self, scan: Scan, enough: int | None) -> Found:
        target, construction = self._target, self._construction
        pending = [*(construction.type_names if construction else [target.name.name])]
        self._words = {word: [] for word in pending}
        for alias in (
            it for own in target.own for it in default_aliases(self._sources, self._binder, own)
        ):
            pending += self._follow(alias)
        for word in pending:
            for file in scan.having(word, self._files_for(word, scan)):
                target.note(file)
                aliases = [*aliases_in(file, word), *self._assigned_aliases(file, word)]
                self._read(file, word, {it.line for it in aliases})
                pending += [new for alias in aliases for new in self._follow(alias)]
                for heir in construction.heirs_in(file, word) if construction else ():
                    pending += self._follow(Alias(heir, file, 0, True))
                if enough and len(self._files_with_sites) >= enough:
                    scan.stop()
        self._read_spellings(scan)
        return self._found(scan)

    def _assigned_aliases(self, file: SourceFile, word: str) -> Iterator[Alias]:
        """Yields the variables that hold the target. Only their calls count as its own."""
        own = self._target.own
        is_sought = STRING not in self._roles and any(it.symbol.kind != "method" for it in own)
        for it in assigned_aliases(file, word) if is_sought else ():
            if self._target.judge(file, None, it) == Verdict.CERTAIN:
                yield Alias(it.symbol.name, file, it.symbol.line, True)

    def _follow(self, alias: Alias) -> list[str]:
        """Reads an alias's own file for it, and gives the word if others must now be read too."""
        if alias.word == self._target.name.name or alias in self._words.get(alias.word, ()):
            return []
        self._read(alias.file, alias.word, {alias.line})
        if alias.file.outline.language == "vue" and "-" in dashed(alias.word):
            self._read_spelling(Spelling(dashed(alias.word)), alias.file)
        is_new = alias.word not in self._words
        self._words.setdefault(alias.word, []).append(alias)
        is_first_public = alias.public and sum(it.public for it in self._words[alias.word]) == 1
        return (
            [alias.word]
            if is_first_public or (is_new and alias.file.outline.language == "python")
            else []
        )

    def _files_for(self, word: str, scan: Scan) -> Iterator[SourceFile]:
        makers, scope, qualifier = self._words[word], self._scope, self._target.name.qualifier
        renaming = f"{word} as ".encode(errors="replace")
        for file in scan.likeliest_users(word, qualifier[-1] if qualifier else "", scope):
            # A file outside the scope matters only if it renames the word for those inside.
            is_wanted = scope.admits(file.path, file.kind) or renaming in file.text
            may_have_it = not makers or any(it.may_be_in(file) for it in makers)
            if is_wanted and may_have_it and (not file.is_prose or file.path.endswith(".mdx")):
                yield file

    def _role(self, file: SourceFile, occurrence: Occurrence) -> str:
        role, own = occurrence.role, self._target.own
        if self._is_function and is_bare_call(file, occurrence.reference):
            return CALL
        may_be_a_type = not own or any(it.is_type for it in own) or self._construction
        if (
            role in ("use", "type", "assignment")
            and may_be_a_type
            and is_construction(file, occurrence.reference)
        ):
            return CALL
        return role

    def _read(self, file: SourceFile, word: str, renaming_lines: Collection[int]) -> None:
        if not self._scope.admits(file.path, file.kind):
            return
        others = self._construction.words_in(file) if self._construction else ()
        for spelled in (word, *others):
            for occurrence in occurrences(file, spelled):
                role, line = self._role(file, occurrence), occurrence.reference.line
                is_renaming = line in renaming_lines and occurrence.role != CALL
                if role in (STRING, QUOTED):
                    self._read_string(file, occurrence)
                elif role in self._roles and not (is_renaming and role == CALL):
                    self._add(self._judge(file, occurrence, role))
                elif role == "use" and self._may_be_passed and not is_renaming:
                    self._read_value(file, occurrence)

    def _read_value(self, file: SourceFile, occurrence: Occurrence) -> None:
        """Notes a function that is passed on, to a search for its calls."""
        judged = self._judge(file, occurrence, occurrence.role)
        if judged and judged.verdict and not judged.is_access:
            symbol = file.outline.enclosing(judged.line)
            weight = file.prior**_PRIOR_POWER * UNCERTAIN
            site = Site(file, judged.line, judged.word, "use", symbol, weight, UNCERTAIN, PASSED)
            is_in_a_body = symbol and symbol.kind in CALLABLE_KINDS and symbol.line < judged.line
            self._passed += [site] * bool(is_in_a_body)

    def _read_string(self, file: SourceFile, occurrence: Occurrence) -> None:
        """Counts any string for a name that no code defines, such as an environment variable."""
        if STRING in self._roles:
            reference, verdict = occurrence.reference, Verdict.OTHER
            # An attribute names a function in a string, as in `#[serde(default = "name")]`.
            is_attribute = file.line(reference.line).lstrip().startswith(b"#[")
            if all(it.symbol.is_local for it in self._target.own):
                verdict = Verdict.CERTAIN
            elif occurrence.role == QUOTED:
                verdict = Verdict.BY_NAME if is_attribute else Verdict.POSSIBLE
            if verdict:
                self._add(_Judged(file, reference.line, reference.name, STRING, verdict))

    def _judge(self, file: SourceFile, occurrence: Occurrence, role: str) -> _Judged | None:
        reference, _, parsed = occurrence
        expression, meaning = bind(self._binder, file, reference, role)
        if expression is None:
            return None
        if not parsed:
            is_bare = not isinstance(expression, Access)
            meaning = self._binder.names.behind(file, reference.name) if is_bare else None
        if self._construction:
            verdict = self._construction.judge(file, expression, meaning)
        else:
            verdict = self._target.judge(file, expression, meaning)
        if reference.name != self._target.name.name and verdict == Verdict.BY_NAME:
            verdict = Verdict.POSSIBLE
        # A variable whose meaning is in doubt was taken from an object, as by `const { name } = x`.
        is_access = isinstance(expression, Access) or isinstance(meaning, Variable)
        return _Judged(file, reference.line, reference.name, role, verdict, is_access, parsed)

    def _add(self, judged: _Judged | None) -> None:
        if judged and judged.verdict:
            self._judged.append(judged)
            if judged.role != IMPORT and judged.verdict == Verdict.CERTAIN:
                self._files_with_sites.add(judged.file.path)
        elif judged:
            self._namesakes += judged.role != IMPORT

    def _read_spellings(self, scan: Scan) -> None:
        for it in dict.fromkeys(it for own in self._target.own for it in spellings_of(own)):
            files = self._sources.proposed(it.word, self._scope)
            for file in scan.having(it.word, (f for f in files if f.path.endswith(it.suffixes))):
                self._read_spelling(it, file)

    def _read_spelling(self, spelling: Spelling, file: SourceFile) -> None:
        for line in spelling.lines_in(file) if self._scope.admits(file.path, file.kind) else ():
            self._add(_Judged(file, line, spelling.word, CALL, Verdict.CERTAIN))

    def _sites(self) -> Iterator[Site]:
        settled: dict[tuple[str, bool], Verdict] = {}
        qualifier = self._target.name.qualifier
        for file, line, word, role, verdict, is_access, parsed in self._judged:
            if verdict == Verdict.BY_NAME:
                key = file.outline.language, is_access
                if key not in settled:
                    settled[key] = self._target.by_name(file, is_access)
                verdict = settled[key]
            if verdict:
                sureness = UNCERTAIN if verdict == Verdict.POSSIBLE else 1 if parsed else _BY_SHAPE
                weight = file.prior**_PRIOR_POWER * _BY_ROLE[role] * sureness
                if verdict == Verdict.POSSIBLE and qualifier and not file.has(qualifier[-1]):
                    weight /= 2
                yield Site(file, line, word, role, file.outline.enclosing(line), weight, sureness)
            else:
                self._namesakes += role != IMPORT

    def _found(self, scan: Scan) -> Found:
        sites = list(self._sites())
        found = Found.of(sites and sites + self._passed, scan)
        certain = (it.name for it in found.sites if it.is_certain)
        aliases = dict.fromkeys(it for it in certain if it != self._target.name.name)
        notes = [f"also as {', '.join(aliases)}"] * bool(aliases and not self._construction)
        if self._namesakes:
            notes.append(f"left out {counted(self._namesakes, 'line')} of a namesake")
        return found._replace(note="; ".join(notes))


def callers(
    sources: Sources,
    name: Name,
    scope: Scope = EVERYWHERE,
    *,
    enough: int | None = None,
    most: int | None = MAX_PARSED_FILES,
) -> Found:
    """Finds the calls. It stops at `enough` files that have one, or after parsing `most`."""
    own = meant_by(sources, name)
    if not own and name.qualifier and name.name in CONSTRUCTORS:  # The type has a default one.
        type = Name(name.qualifier[-1], name.qualifier[:-1])
        if types := [it for it in meant_by(sources, type) if it.is_type]:
            name, own = type, types
    return _Search(sources, name, own, scope, (CALL,)).run(Scan(sources, most), enough)


def uses(
    sources: Sources,
    name: Name,
    scope: Scope = EVERYWHERE,
    *,
    enough: int | None = None,
    most: int | None = MAX_PARSED_FILES,
) -> Found:
    """Finds every use in code, imports last. Strings count for a name that no code defines."""
    search = _Search(sources, name, meant_by(sources, name), scope, _BY_ROLE)
    return search.run(Scan(sources, most), enough)


def users_of(sources: Sources, definition: Definition, scan: Scan) -> Found:
    """Finds the uses of exactly this definition, and of none of its namesakes."""
    symbol = definition.symbol
    name = Name(symbol.name, (symbol.owner.rpartition(".")[2] or definition.file.path,))
    return _Search(sources, name, [definition], EVERYWHERE, _BY_ROLE).run(scan, None)
