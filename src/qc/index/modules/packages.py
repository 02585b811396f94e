"""Reads package.json: which packages are the project's own, and where their entry points lie."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from qc.index.modules.configuration import read_json, read_yaml, string, strings, table
from qc.index.modules.files import Files, cached, folder_of, folders_above, join, nearest
from qc.index.modules.patterns import Aliases, expand

_DEPENDENCIES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_ENTRY_FIELDS = ("source", "module", "main", "types", "typings", "svelte", "browser")
_BUILT = re.compile(r"(?:(?:dist|build|lib|out|es|esm|cjs|mjs|umd|types|commonjs|_\w+)(?:/|$))+")
_LOCAL_VERSION = re.compile(r"(?:file:|link:|portal:|workspace:(?=\.))(.*)")
_RENAMED = re.compile(r"workspace:(@?[^@]+)@.*")


class Package(NamedTuple):
    """Describes a package.json. `exports` maps "." and "./x", and `imports` "#x", to places."""

    name: str
    exports: Aliases
    imports: Aliases
    dependencies: dict[str, str]
    workspaces: list[str]


def split_package(written: str) -> tuple[str, str]:
    """Splits `@scope/name/a` into the package's name and the subpath `./a`."""
    parts, size = written.split("/"), 2 if written.startswith("@") else 1
    return "/".join(parts[:size]), "/".join([".", *parts[size:]])


def _leaves(target: object) -> Iterator[str]:
    """Yields a target's paths under every condition."""
    if isinstance(target, str):
        yield target
    elif isinstance(target, dict | list):
        for inner in target.values() if isinstance(target, dict) else target:
            yield from _leaves(inner)


class Packages:
    """Finds the places that a package's name, or a `#name`, stands for."""

    def __init__(self, files: Files) -> None:
        self._files, self.tree = files, files.tree

    @cached
    def at(self, folder: str) -> Package:
        config = read_json(self.tree, join(folder, "package.json"))
        exports = config.get("exports")
        if not isinstance(exports, dict) or not any(key.startswith(".") for key in exports):
            exports = {".": exports}
        entries = [exports.get("."), *(string(config, it) for it in _ENTRY_FIELDS), "index"]
        exports = {"./*": "*"} | exports | {".": entries}
        workspaces = strings(config, "workspaces") + strings(config, "workspaces", "packages")
        needed = (it for kind in _DEPENDENCIES for it in table(config, kind).items())
        return Package(
            string(config, "name"),
            self._placed(folder, exports),
            self._placed(folder, table(config, "imports")),
            {name: string(version) for name, version in needed},
            workspaces,
        )

    def folders(self) -> list[str]:
        return list(map(folder_of, self._files.named("package.json")))

    def names(self, folder: str) -> set[str]:
        """Lists a package's name, and those under which others depend on it."""
        names = {self.at(folder).name}
        for dependent in self.folders():
            for name, version in self.at(dependent).dependencies.items():
                is_local = _LOCAL_VERSION.match(version) or _RENAMED.match(version)
                if is_local and self._linked(dependent, name) == folder:
                    names.add(name)
        return names - {""}

    def places(self, importer: str, written: str) -> list[str]:
        """Lists where a module of the project's own packages may lie. A library's has no place."""
        if written.startswith("#"):
            own = next(self._files.above(importer, "package.json"), None)
            return (own and expand(self.at(folder_of(own)).imports, written)) or []
        name, subpath = split_package(written)
        folder = self._linked(folder_of(importer), name)
        return [] if folder is None else expand(self.at(folder).exports, subpath) or []

    def unlinked_places(self, written: str) -> list[str]:
        """Lists the places in any package of that name, which may or may not be the one in use."""
        name, subpath = split_package(written)
        exports = (self.at(it).exports for it in self._by_name().get(name, ()))
        return [place for it in exports for place in expand(it, subpath) or ()]

    def version(self, importer: str, name: str) -> tuple[str, str] | None:
        """Finds the nearest package that depends on a name: its folder, and the version wanted."""
        for folder in map(folder_of, self._files.above(importer, "package.json")):
            if name in (dependencies := self.at(folder).dependencies):
                return folder, dependencies[name]
        return None

    def _placed(self, folder: str, targets: dict[str, object]) -> Aliases:
        """Puts before each built file the sources that it may be built from."""
        aliases: Aliases = {}
        for key, target in targets.items():
            paths = [join(it) for it in _leaves(target) if it]
            places = [it for path in paths for it in (*self._sources(folder, path), path)]
            aliases[key] = list(dict.fromkeys(join(folder, it) for it in places))
            aliases[key] += [join(folder, "src", it) for it in paths]
        return aliases

    @cached
    def _compiled(self, folder: str) -> tuple[str, str]:
        path = self._files.first(join(folder, f"tsconfig{it}.json") for it in (".build", ""))
        options = table(read_json(self.tree, path), "compilerOptions") if path else {}
        return join(string(options, "outDir")), join(string(options, "rootDir") or "src")

    def _sources(self, folder: str, path: str) -> Iterator[str]:
        output, root = self._compiled(folder)
        if output and path.startswith(f"{output}/"):
            yield join(root, path.removeprefix(f"{output}/"))
        if built := _BUILT.match(path):
            for rest in dict.fromkeys((path.partition("/")[2], path[built.end() :])):
                yield from (join(it, rest) for it in ("src", "source", "src/lib", "lib", ""))

    @cached
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder in self.folders():
            found.setdefault(self.at(folder).name, []).append(folder)
        return found

    @cached
    def _linked(self, folder: str, name: str) -> str | None:
        """Finds the folder that a package manager would link for a name, if any."""
        importer = join(folder, "_")
        dependent, version = self.version(importer, name) or ("", "")
        if local := _LOCAL_VERSION.fullmatch(version):
            return join(dependent, local[1])
        if renamed := _RENAMED.fullmatch(version):
            name = renamed[1]
        candidates, above = self._by_name().get(name, ()), list(folders_above(importer))
        if version.startswith("npm:"):
            return None
        linked = [
            it
            for it in candidates
            if version.startswith("workspace:")
            or (it in above and not version)
            or any(self._is_member(root, it) for root in above)
        ]
        return next(iter(nearest(importer, linked)), None)

    @cached
    def _globs(self, root: str) -> list[str]:
        globs = list(self.at(root).workspaces) if join(root, "package.json") in self._files else []
        if (path := join(root, "pnpm-workspace.yaml")) in self._files:
            globs += strings(read_yaml(self.tree, path), "packages")
        if (path := join(root, "lerna.json")) in self._files:
            globs += strings(read_json(self.tree, path), "packages")
        return globs

    def _is_member(self, root: str, folder: str) -> bool:
        def matches(glob: str) -> bool:
            glob = join(root, glob)
            is_as_deep = "**" in glob or glob.count("/") == folder.count("/")
            return is_as_deep and fnmatchcase(folder, glob)

        globs = self._globs(root)
        is_excluded = any(matches(it[1:]) for it in globs if it.startswith("!"))
        return not is_excluded and any(map(matches, globs))
