"""Reads Cargo.toml: where crates begin, and by which names they know each other."""

from __future__ import annotations

from collections.abc import Iterator

from qc.index.modules.configuration import Table, read_toml, string, table, tables, value_at
from qc.index.modules.files import Files, cached, folder_of, join, name_of, nearest

_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")
# Each file in these folders is a crate, and so is each main.rs one folder further down.
_CRATE_FOLDERS = ("src/bin", "tests", "examples", "benches")


def _identifier(name: str) -> str:
    return name.replace("-", "_")


class Cargo:
    def __init__(self, files: Files) -> None:
        self._files, self.tree = files, files.tree

    def manifest(self, path: str) -> str:
        return next(self._files.above(path, "Cargo.toml"), "")

    def is_root(self, path: str) -> bool:
        """Says whether a crate begins in this file."""
        manifest = self.manifest(path)
        if name_of(path) in ("lib.rs", "main.rs") or path in self._listed_roots(manifest):
            return True
        return any(folder_of(path) == join(folder_of(manifest), it) for it in _CRATE_FOLDERS)

    def has_root_relative_paths(self, path: str) -> bool:
        """In the default edition, 2015, a path in a `use` starts at the crate's root."""
        return value_at(self._read(self.manifest(path)), "package", "edition") in (None, "2015")

    def library(self, manifest: str) -> str:
        return join(
            folder_of(manifest), string(self._read(manifest), "lib", "path") or "src/lib.rs"
        )

    def names(self, root: str) -> set[str]:
        """Lists the names by which other crates may know the one that begins in this file."""
        manifests = self._files.named("Cargo.toml")
        own = {self._name(it) for it in manifests if self.library(it) == root}
        linked = (pair for it in manifests for pair in self._dependencies(it).items())
        return (own | {name for name, it in linked if it and self.library(it) == root}) - {""}

    @cached
    def crate(self, manifest: str, name: str) -> str | None:
        """Finds the root file of the library that a package knows by this name."""
        if self._name(manifest) != name and name in (dependencies := self._dependencies(manifest)):
            named = list(filter(None, [dependencies[name]]))
        else:
            named = [it for it in self._files.named("Cargo.toml") if self._name(it) == name]
        return self._files.first(map(self.library, nearest(manifest, named)))

    @cached
    def _read(self, manifest: str) -> Table:
        return read_toml(self.tree, manifest) if manifest in self._files else {}

    def _name(self, manifest: str) -> str:
        config = self._read(manifest)
        return _identifier(string(config, "lib", "name") or string(config, "package", "name"))

    @cached
    def _listed_roots(self, manifest: str) -> set[str]:
        config = self._read(manifest)
        targets = (
            it for kind in ("bin", "test", "example", "bench") for it in tables(config, kind)
        )
        paths = ("build.rs", *(string(it, "path") for it in targets))
        return {self.library(manifest), *(join(folder_of(manifest), it) for it in paths)}

    @cached
    def _dependencies(self, manifest: str) -> dict[str, str]:
        """Maps each dependency to its manifest, or to "" if it comes from a registry."""
        config = self._read(manifest)
        sections = (config, *table(config, "target").values())
        return {
            _identifier(name): next(self._places(manifest, name, wanted), "")
            for section in sections
            for kind in _DEPENDENCIES
            for name, wanted in table(section, kind).items()
        }

    def _places(self, manifest: str, name: str, wanted: object) -> Iterator[str]:
        entries = [(manifest, wanted)]
        for above in self._files.above(manifest, "Cargo.toml"):
            config = self._read(above)
            if table(wanted).get("workspace"):
                entries.append((above, table(config, "workspace", "dependencies", name)))
            entries += [(above, table(it, name)) for it in table(config, "patch").values()]
        for declaring, entry in entries:
            if path := string(entry, "path"):
                yield join(folder_of(declaring), path, "Cargo.toml")
