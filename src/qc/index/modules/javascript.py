"""Resolves the imports of JavaScript and TypeScript, as their compiler and bundlers do."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from qc.index.modules.aliases import AliasReader
from qc.index.modules.files import Files, cached, folder_of, folders_above, join, name_of, stem_of
from qc.index.modules.packages import Packages, split_package
from qc.index.modules.patterns import Aliases, expand
from qc.index.modules.records import Clue, Module, Targets
from qc.index.modules.rules import Rules
from qc.index.symbols import Import

_SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_SUFFIXES = (*_SCRIPTS, *_DECLARATIONS, ".json", ".vue", ".svelte")
# React Native picks one of these files for each platform.
_PLATFORMS = (".native", ".ios", ".android", ".web")
_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$|\.(?:json|vue|svelte)$")
_OUTPUT = re.compile(r"\.(?:([cm]?)jsx?|d\.([cm]?)ts)$")
_IMPORTED = re.compile(
    rb"""(?:from|import|require)(?=(?:[\s(]|//[^\n]*+|/\*[^*]*+\*++/){0,99}+["'`]([^"'`\n]++))"""
)
_REGISTRIES = ("node:", "bun:", "npm:", "jsr:", "http:", "https:")
_NODE = frozenset(
    """assert buffer child_process cluster console constants crypto dgram dns domain events fs http
    http2 https module net os path perf_hooks process querystring readline stream string_decoder
    timers tls tty url util v8 vm worker_threads zlib""".split()  # noqa: SIM905
)


def _bare(written: str) -> str:
    """Removes webpack's loaders and a query, as in `raw-loader!./a.txt` and `./a.svg?raw`."""
    return re.sub(r"(?<=.)[?#].*", "", written.rpartition("!")[2])


def _is_relative(written: str) -> bool:
    return written.partition("/")[0] in (".", "..")


def _implemented(choices: Iterable[list[str]]) -> list[str]:
    """Takes the first choice with code in it, and any declarations that came before that."""
    declarations: list[str] = []
    for files in filter(None, choices):
        if not files[0].endswith(_DECLARATIONS):
            return list(dict.fromkeys(files + declarations))
        declarations = declarations or files
    return declarations


class JavaScript(Rules):
    after = rb"""[^\s"'`]{0,200}+["'`]"""

    def __init__(self, family: str, files: Files) -> None:
        super().__init__(family, files)
        self._packages = Packages(files)
        self._aliases = AliasReader(files, self._packages)

    def module(self, importer: str, written: str) -> Module | None:
        files = self._resolved(folder_of(importer), _bare(written))
        if files and _is_relative(written) and not re.search(r"\.[cm]?tsx?$", importer):
            # With no compiler in between, `./a.js` is that very file.
            files = sorted(files, key=lambda it: it != join(folder_of(importer), written))
        return None if files is None else self.found(files[:1])

    def targets(self, importer: str, imported: Import) -> Targets:
        if files := imported.module and self._resolved(folder_of(importer), _bare(imported.module)):
            return dict.fromkeys(files, True)
        return dict.fromkeys(self.possible(importer, imported.module), False)

    def possible(self, importer: str, written: str) -> Sequence[str]:
        """An alias may be set up in code, so a name that no package has may be any file's end."""
        written = _bare(written)
        name, _ = split_package(written)
        if _is_relative(written):  # It may name the built form of a source file.
            source = re.sub(r"/(?:dist|build|lib|out)(?=/|$)", "/src", written, count=1)
            return self._at(join(folder_of(importer), source))
        if not written or ":" in name or name in _NODE:
            return ()
        version = self._packages.version(importer, name)
        is_renamed = version and version[1].startswith("npm:")
        if not is_renamed and (files := self._first(self._packages.unlinked_places(written))):
            return files
        if version:
            return ()
        for aliases in self._aliases.everywhere():
            if files := self._first(expand(aliases, written) or ()):
                return files
        head, _, rest = written.partition("/")
        for tail in filter(None, (written.lstrip("@~#$/"), "" if head[:1].isalpha() else rest)):
            if files := [path for it in self._spellings(tail) for path in self.files.ending_in(it)]:
                return files
            indexes = (f"{tail}/index{suffix}" for suffix in _SCRIPTS)
            if files := [path for it in indexes for path in self.files.ending_in(it)]:
                return files
        return ()

    def is_known_library(self, importer: str, written: str) -> bool:
        name, _ = split_package(_bare(written))
        if version := self._packages.version(importer, name):
            return not version[1].startswith(("workspace:", "file:", "link:", "portal:"))
        return name in _NODE or written.startswith(_REGISTRIES)

    def names_seen_unimported(self, path: str) -> Iterable[str]:
        """Vue's components may be registered for all files, and Nuxt imports helpers by itself."""
        if path.endswith(".vue"):
            words = re.findall(r"[A-Z]?[^\WA-Z_]+|[A-Z]", stem_of(path))
            return ("".join(map(str.capitalize, words)), "-".join(words).lower())
        is_nuxt = any(self.files.above(path, "nuxt.config.ts", "nuxt.config.js"))
        is_helper = name_of(folder_of(path)) in ("composables", "utils", "stores")
        return self.top_names(path) if is_nuxt and is_helper else ()

    def skim(self, text: bytes) -> Iterable[str] | None:
        return (it.decode(errors="replace") for it in _IMPORTED.findall(text))

    def clues(self, path: str) -> Iterator[Clue]:
        stem = _SUFFIX.sub("", name_of(path))
        if stem.endswith(_PLATFORMS):
            stem = stem.rpartition(".")[0]
        yield self.clue(stem)
        if not path.endswith(_SUFFIXES):
            return
        for folder in (it for it in folders_above(path) if path in self._folder_entry(it)):
            yield Clue("", rb"""["'`][./]++["'`?]""", folder)
            if folder:
                yield self.clue(name_of(folder))
        for aliases in self._aliases.everywhere():
            yield from map(self.clue, self._keys_for(aliases, path))
        for folder in folders_above(path):
            if join(folder, "package.json") in self.files:
                package = self._packages.at(folder)
                yield from map(self.clue, self._keys_for(package.imports, path))
                for subpath in self._keys_for(package.exports, path):
                    names = self._packages.names(folder) if subpath == "." else [subpath[2:]]
                    yield from map(self.clue, names)

    def _keys_for(self, aliases: Aliases, path: str) -> Iterator[str]:
        """Yields the aliases of a file. A `*` that stands for the file's own name is left out."""
        for key, places in aliases.items():
            if "*" not in key:
                if path in self._first(places):
                    yield key
            elif any("/" in it.partition("*")[2] for it in places):
                for star in path.split("/"):
                    if path in self._first(it.replace("*", star) for it in places):
                        yield key.replace("*", star)

    @cached
    def _resolved(self, folder: str, written: str) -> list[str] | None:
        """Gives a module's file and its twins, such as its declarations, or None for a library."""
        if _is_relative(written):
            place = join(folder, written)
            is_folder = name_of(written) in ("", ".", "..")
            return self._folder_entry(place) if is_folder else self._at(place)
        importer = join(folder, "_")
        if written.startswith("/"):
            return self._first(join(it, written[1:]) for it in folders_above(importer))
        for aliases in self._aliases.in_force(folder):
            if files := self._first(expand(aliases, written) or ()):
                return files
        if places := self._packages.places(importer, written):
            return self._first(places)
        return [] if written.startswith(("@/", "~/", "$lib/")) else None

    def _first(self, places: Iterable[str]) -> list[str]:
        return _implemented(self._at(join(it)) for it in places)

    def _spellings(self, place: str) -> list[str]:
        """TypeScript's `./a.js` is `a.ts`, and a suffix may be left out."""
        if output := _OUTPUT.search(place):
            stem, kind = place[: output.start()], output[1] or output[2] or ""
            suffixes = (f".{kind}ts", ".ts", ".tsx", output[0], ".js", ".jsx", f".d.{kind}ts")
            return [stem + it for it in dict.fromkeys(suffixes)]
        return [place, *(place + it for it in _SUFFIXES)]

    @cached
    def _file(self, place: str) -> list[str]:
        found = [it for it in self._spellings(place) if it in self.files]
        twins = [it for it in found[1:] if it.endswith(_DECLARATIONS) or it == place]
        variants = (place + platform + it for platform in _PLATFORMS for it in _SCRIPTS[:4])
        return [*found[:1], *twins, *filter(self.files.all().__contains__, variants)]

    def _at(self, place: str) -> list[str]:
        return self._file(place) or self._folder_entry(place)

    @cached
    def _folder_entry(self, folder: str) -> list[str]:
        places = [join(folder, "index")]
        if join(folder, "package.json") in self.files:
            places = self._packages.at(folder).exports["."]
        return _implemented(self._file(it) or self._file(join(it, "index")) for it in places)
