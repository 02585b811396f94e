"""Reads the names that JavaScript projects give to their own folders and files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from qc.index.modules.configuration import (
    Table,
    read_json,
    read_text,
    string,
    strings,
    table,
    tables,
)
from qc.index.modules.files import Files, cached, folder_of, folders_above, join, lies_in, name_of
from qc.index.modules.packages import Packages
from qc.index.modules.patterns import Aliases

_TSCONFIG = re.compile(r"[tj]sconfig(?:[.-].*)?\.json")
_BUNDLER = re.compile(
    r"(?:vite|vitest|svelte|nuxt|astro|webpack|rollup|rspack|rsbuild|babel|vue|craco|electron\.vite)"
    r"(?:\.\w+)?\.conf(?:ig)?(?:\.\w+)?\.[cm]?[jt]s"
)
_ALIAS_BLOCK = re.compile(r"\balias\s*+[:=]\s*+(?:\{([^{}]*+)|\[([^\[\]]*+))")
# A key, or Rollup's `find`, and then a string or a call such as `resolve(__dirname, "src")`.
_ALIAS = re.compile(
    r"""(?:find\s*+:\s*+["']([^"'\n]++)["']\s*+,\s*+replacement|(?<![\w$@~#/.-])([\w$@~#/.-]++)["']?)"""
    r"""\s*+:\s*+(["'][^"'\n]*+["']|[\w.]++\([^)]{0,300}+)"""
)
# What frameworks and project templates set up in files that are not checked in.
_CONVENTIONS = {
    "$lib": ("src/lib",),
    "@": ("src", "app", ""),
    "~": ("src", "app", ""),
    "@@": ("",),
    "~~": ("",),
    "#shared": ("shared",),
}
_ROOTS = ("package.json", "svelte.config.js", "nuxt.config.ts", "nuxt.config.js")
_MAX_CONFIGS = 64


class Project(NamedTuple):
    """Holds a tsconfig's settings, inherited ones included, with paths from the tree's root.

    `covered` lists the folders and files that it compiles.
    """

    aliases: Aliases
    base_url: str | None
    covered: list[str]
    references: list[str]


def _with_subpaths(names: Iterable[tuple[str, list[str]]]) -> Aliases:
    """Makes each name stand for its folders, and `name/x` for what is in them."""
    aliases = {}
    for name, targets in names:
        name = name.removesuffix("/*").rstrip("/")
        aliases[name] = [it.removesuffix("/*") for it in targets]
        aliases[f"{name}/*"] = [join(it, "*") for it in aliases[name]]
    return aliases


class AliasReader:
    """Reads tsconfig.json and its like, deno.json, and the literal aliases of bundlers."""

    def __init__(self, files: Files, packages: Packages) -> None:
        self._files, self._packages, self.tree = files, packages, files.tree

    @cached
    def in_force(self, folder: str) -> list[Aliases]:
        """Lists the aliases that the files of a folder can use, in the order of trying them."""
        inside, found = join(folder, "_"), list[Aliases]()
        projects = self._projects(inside)
        found += [it.aliases for it in projects]
        for above in folders_above(inside):
            # Vitest's aliases hold only in tests, and mostly put a mock in a library's place.
            configs = (it for it in self._configs(above, _BUNDLER) if "vitest" not in name_of(it))
            found += map(self._bundled, configs)
        found += map(self._import_map, self._files.above(inside, "deno.json", "deno.jsonc"))
        found += [{"*": [join(it.base_url, "*")]} for it in projects if it.base_url is not None]
        found.append(self._conventional(folder_of(next(self._files.above(inside, *_ROOTS), ""))))
        return list(filter(None, found))

    @cached
    def everywhere(self) -> list[Aliases]:
        """Lists all of the tree's aliases, whichever files can use them."""
        found = [self._conventional("")]
        for path in self._files.with_suffix(".json", ".jsonc", "js", "ts"):
            if _TSCONFIG.fullmatch(name := name_of(path)):
                found.append(self._project(path).aliases)
            elif _BUNDLER.fullmatch(name):
                found.append(self._bundled(path))
            if name in _ROOTS:
                found.append(self._conventional(folder_of(path)))
            if name in ("deno.json", "deno.jsonc"):
                found.append(self._import_map(path))
        return found

    @cached
    def _configs(self, folder: str, names: re.Pattern[str]) -> list[str]:
        paths = (it for it in self._files.inside(folder) if names.fullmatch(name_of(it)))
        return sorted(paths, key=len)

    def _projects(self, importer: str) -> list[Project]:
        """Finds the nearest configurations that compile a file, or else just the nearest."""
        closest: list[Project] = []
        for folder in folders_above(importer):
            paths = list(self._configs(folder, _TSCONFIG))
            beside = list(map(self._project, paths))
            for path in paths:
                paths += [it for it in self._project(path).references if it not in paths]
            covering = [
                project
                for project in map(self._project, paths)
                if any(lies_in(importer, it) for it in project.covered)
            ]
            if covering:
                return closest + covering + [it for it in beside if it not in covering]
            closest = closest or beside
        return closest

    def _config_at(self, folder: str, written: str) -> str | None:
        places = [join(folder, written)]
        if not written.startswith("."):
            places += self._packages.places(join(folder, "_"), written)
        endings = ("", ".json", "/tsconfig.json")
        paths = ((it + ending).lstrip("/") for it in places for ending in endings)
        return self._files.first(it for it in paths if it.endswith(".json"))

    def _chain(self, path: str) -> Iterator[tuple[str, Table]]:
        """Yields a configuration and those that it extends, once each, the overriding first."""
        pending, seen = [path], set[str]()
        while pending and len(seen) < _MAX_CONFIGS:
            if (path := pending.pop()) not in seen:
                seen.add(path)
                yield (folder := folder_of(path)), (config := self._read(path))
                bases = (self._config_at(folder, it) for it in strings(config, "extends"))
                pending += filter(None, bases)

    @cached
    def _read(self, path: str) -> Table:
        return read_json(self.tree, path)

    @cached
    def _project(self, path: str) -> Project:
        own, chain = folder_of(path), list(self._chain(path))

        def placed(folder: str, written: str) -> str:
            rest = written.removeprefix("${configDir}")
            return join(folder if rest == written else own, rest.lstrip("/"))

        def setting(key: str) -> tuple[str, Table]:
            options = ((folder, table(it, "compilerOptions") | it) for folder, it in chain)
            return next(((folder, it) for folder, it in options if key in it), (own, {}))

        folder, options = setting("baseUrl")
        base_url = placed(folder, string(options, "baseUrl")) if options.get("baseUrl") else None
        folder, options = setting("paths")
        aliases = {
            key: [placed(folder if base_url is None else base_url, it) for it in strings(targets)]
            for key, targets in table(options, "paths").items()
        }
        folder, options = setting("include")
        globs = strings(options, "include") if options or "files" in chain[0][1] else [""]
        covered = [placed(folder, re.sub(r"[^/]*[*?].*", "", glob)) for glob in globs]
        listed = (string(it, "path") for it in tables(chain[0][1], "references"))
        references = filter(None, (self._config_at(own, f"./{it}") for it in listed))
        return Project(aliases, base_url, covered, list(references))

    @cached
    def _bundled(self, path: str) -> Aliases:
        names = []
        for block in _ALIAS_BLOCK.findall(read_text(self.tree, path)):
            for found, key, value in _ALIAS.findall("".join(block)):
                parts = [it.lstrip("/") for it in re.findall(r"""["']([^"'\n]*+)["']""", value)]
                if parts:
                    names.append(((found or key).rstrip("$"), [join(folder_of(path), *parts)]))
        return _with_subpaths(names)

    @cached
    def _import_map(self, path: str) -> Aliases:
        return _with_subpaths(
            (key, [join(folder_of(path), target)])
            for key, target in table(self._read(path), "imports").items()
            if string(target).startswith(".")
        )

    def _conventional(self, root: str) -> Aliases:
        return _with_subpaths(
            (name, [join(root, it) for it in folders]) for name, folders in _CONVENTIONS.items()
        )
