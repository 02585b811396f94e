"""Finds the calls and other uses of a name, also where it is imported under another."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from qc.answers.question.names import Name, fold
from qc.answers.relations.definitions import definitions
from qc.answers.relations.qualifiers import enclosing_names, fit, module_of, split_path
from qc.answers.relations.records import Found, Site
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import MAX_PARSED_FILES, Scan, SourceFile, Sources, offsets_of
from qc.base.formats import segment as f
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS, Reference

CALL, IMPORT, STRING = "call", "import", "string"

_BY_ROLE = {CALL: 1.0, "use": 0.8, "type": 0.8, "assignment": 0.8, STRING: 0.8, IMPORT: 0.02}
# In these a function is called by naming it, with no brackets.
_BARE_CALLS = frozenset(("ruby", "haskell", "elixir", "scala"))
_SELF = frozenset(("", "self", "this", "cls", "Self", "super", "static"))
# The chance that `x.name` is the member that was asked for, when other types have one too.
_OWNER_IS_NAMED, _OWNER_IS_UNKNOWN = 0.75, 0.4
_BY_SHAPE = 0.85
# A use is worth showing wherever it is, so a file's standing counts for less than in a definition.
_PRIOR_POWER = 0.5


def _enclosing_names(sites: Iterable[Site]) -> set[str]:
    return {fold(name) for site in sites for name in enclosing_names(site.symbol, site.file)}


class _Target:
    """A name, with its definitions. They are sought only if a reference's role depends on them."""

    def __init__(self, sources: Sources, name: Name) -> None:
        self._sources, self.name = sources, name

    @cached_property
    def _namesakes(self) -> tuple[Site, ...]:
        return definitions(self._sources, Name(self.name.name), near=False).sites

    @cached_property
    def own(self) -> tuple[Site, ...]:
        if not (name := self.name).qualifier:
            return self._namesakes
        return tuple(it for it in definitions(self._sources, name).sites if it.name == name.name)

    @cached_property
    def rivals(self) -> set[str]:
        """Gives the owners and modules of the namesakes that the qualifier rules out."""
        others = (it for it in self._namesakes if it.symbol and not it.symbol.is_local)
        unfit = (it for it in others if not fit(self.name.qualifier, it.symbol, it.file))
        return _enclosing_names(unfit) - _enclosing_names(self.own)

    @property
    def is_type(self) -> bool:
        """Says whether it may be a type, as anything from a library may."""
        return not self.own or any(it.symbol and it.symbol.kind in TYPE_KINDS for it in self.own)

    @property
    def is_callable(self) -> bool:
        return any(site.symbol and site.symbol.kind in CALLABLE_KINDS for site in self.own)


def _sureness(target: _Target, file: SourceFile, reference: Reference) -> float:
    """Gives the chance that a reference is to the qualified name, and not to a namesake."""
    if not (qualifier := target.name.qualifier):
        return 1.0
    owner, receiver = qualifier[-1], reference.qualifier.rpartition(".")[2]
    imports = (
        it for it in file.outline.imports if (it.alias or it.name) in (receiver or reference.name,)
    )
    named = [receiver, *(part for it in imports for part in split_path(f"{it.module}.{it.name}"))]
    if fold(owner) in map(fold, named):
        return 1.0
    if not target.own or fold(receiver) in target.rivals:
        return 0.0
    if receiver in _SELF:
        around = file.outline.enclosing(reference.line)
        if fit(qualifier, around, file) == 1:
            return 1.0
        if not target.rivals.isdisjoint(
            map(fold, (*enclosing_names(around, file), *enclosing_names(None, file)))
        ):
            return 0.0
    if not target.rivals:
        return 1.0
    return _OWNER_IS_NAMED if file.has(owner) else _OWNER_IS_UNKNOWN


def _references(target: _Target, file: SourceFile, word: str) -> Iterator[tuple[int, str, float]]:
    """Yields each line that uses the word, with its role and sureness."""
    outline, shapes = file.outline, None
    for reference in outline.references(word):
        role: str = reference.role
        sureness = _sureness(target, file, reference) if word == target.name.name else 1.0
        if not outline.language or role == "mention":
            shapes = shapes or file.shapes(word)
            shape = shapes.get(reference.line, f.COMMENT)
            if role == "mention":
                # A name that no code defines may be a key or a variable of the environment.
                is_key = shape == f.STRING and all(_is_key(site) for site in target.own)
                role = STRING if is_key else ""
            elif shape in (f.COMMENT, f.NAME):
                role = ""
            else:
                role, sureness = CALL if shape == f.CALL else "use", sureness * _BY_SHAPE
        elif (role == "use" and outline.language in _BARE_CALLS and target.is_callable) or (
            role in ("use", "type")
            and _is_constructed(word, file.line(reference.line), outline.language)
            and target.is_type
        ):
            role = CALL
        if role and sureness:
            yield reference.line, role, sureness


def _is_constructed(word: str, line: bytes, language: str) -> bool:
    """Recognises `Pool.new`, `Pool::new` and the literal `Pool{...}`, which call a type."""
    for at in offsets_of(word, line):
        before, after = line[:at].rstrip(), line[at + len(word.encode(errors="replace")) :]
        if re.match(rb"(?:\.|::)new\b", after):
            return True
        if language == "go" and after.startswith(b"{") and not re.search(rb"\][\w.*]*$", before):
            return True
        is_header = re.search(rb"(?:->|\b(?:for|impl|dyn))[^{(]*$", before)
        if language == "rust" and after.startswith(b" {") and not is_header:
            return True
    return False


def _is_key(site: Site) -> bool:
    return bool(site.symbol and (site.symbol.kind == "key" or site.symbol.is_local))


def _aliases(file: SourceFile, word: str) -> Iterator[tuple[str, int]]:
    """Yields each other name that the file gives to the word, with the line that does."""
    outline = file.outline
    for it in outline.imports:
        if it.alias not in ("", "_", word) and word == (
            it.name or split_path(f"_.{it.module}")[-1]
        ):
            yield it.alias, it.line
    if renamed := [it for it in outline.symbols if it.kind == "alias" and it.name != word]:
        lines = file.lines_with(word)
        yield from ((it.name, it.line) for it in renamed if it.line in lines)


def _is_symbol(alias: str, origin: SourceFile) -> bool:
    return any(it.kind == "alias" for it in origin.outline.definitions(alias))


def _may_import(file: SourceFile, alias: str, origin: SourceFile) -> bool:
    """Says, without parsing it, whether a file could take the alias that `origin` made."""
    home = module_of(origin.path)[-1]
    is_inside = f"/{home}/" in f"/{file.path}"
    return _is_symbol(alias, origin) or is_inside or home.encode(errors="replace") in file.text


def _takes_alias(file: SourceFile, alias: str, origin: SourceFile) -> bool:
    if _is_symbol(alias, origin):
        return not file.outline.definitions(alias)
    names = {module_of(origin.path)[-1], origin.path.rpartition("/")[2].partition(".")[0]}
    for it in file.outline.imports:
        parts = split_path(it.module)
        if not names.isdisjoint((*parts[-2:], it.name)) or (not parts and it.name in (alias, "*")):
            return True
    return False


def _sites(
    target: _Target, file: SourceFile, word: str, renamed: dict[str, int], roles: Collection[str]
) -> Iterator[Site]:
    """Yields a file's uses of the word, and of the other names that the file gives it."""
    for spelled in (word, *renamed):
        for line, role, sureness in _references(target, file, spelled):
            if role in roles and (role != CALL or line not in renamed.values()):
                weight = file.prior**_PRIOR_POWER * _BY_ROLE[role] * sureness
                yield Site(
                    file, line, spelled, role, file.outline.enclosing(line), weight, sureness
                )


def _search(
    sources: Sources,
    name: Name,
    scope: Scope,
    roles: Collection[str],
    enough: int | None,
    most: int | None,
) -> Found:
    target, scan = _Target(sources, name), Scan(sources, most)
    sites, words, origins = list[Site](), [name.name], dict[str, list[SourceFile]]()
    settled = set[str]()
    for word in words:
        makers = origins.get(word, []).copy()
        files = [
            file
            for file in (sources.proposed(word, EVERYWHERE) if any(scope) else scan.proposed(word))
            if not file.is_prose
            and file not in makers
            and _is_wanted(file, scope, word)
            and (not makers or any(_may_import(file, word, it) for it in makers))
        ]
        for file in scan.having(word, files):
            if makers and not any(_takes_alias(file, word, it) for it in makers):
                continue
            renamed = dict(_aliases(file, word))
            for alias in (it for it in renamed if it != name.name):
                words += [alias] * (alias not in origins)
                origins.setdefault(alias, []).append(file)
            if scope.admits(file.path, file.kind):
                found = list(_sites(target, file, word, renamed, roles))
                settled.update(it.path for it in found if it.role != IMPORT and it.sureness == 1)
                sites += found
            if enough and len(settled) >= enough:
                scan.stop()
    result = Found.of(sites, scan)
    aliases = dict.fromkeys(site.name for site in result.sites if site.name != name.name)
    return result._replace(note=f"also as {', '.join(aliases)}" if aliases else "")


def _is_wanted(file: SourceFile, scope: Scope, word: str) -> bool:
    """Takes a file outside the scope only if it may rename the word for those inside."""
    return scope.admits(file.path, file.kind) or f"{word} as ".encode(errors="replace") in file.text


def callers(
    sources: Sources,
    name: Name,
    scope: Scope = EVERYWHERE,
    *,
    enough: int | None = None,
    most: int | None = MAX_PARSED_FILES,
) -> Found:
    """Finds the calls. It stops at `enough` files that have one, or after parsing `most`."""
    return _search(sources, name, scope, (CALL,), enough, most)


def uses(
    sources: Sources,
    name: Name,
    scope: Scope = EVERYWHERE,
    *,
    enough: int | None = None,
    most: int | None = MAX_PARSED_FILES,
) -> Found:
    """Finds every use in code, imports last. Strings count for a name that no code defines."""
    return _search(sources, name, scope, _BY_ROLE, enough, most)
