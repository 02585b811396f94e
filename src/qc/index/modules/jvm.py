"""Resolves the imports of Java, Kotlin and Scala, which share their packages."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.index.modules.namespaces import Namespaces

_SCALA = (".scala", ".sc")
_CLAUSE = re.compile(
    rb"(?:[\s;]++|//[^\n]*+|/\*.*?\*/|@[^\n]*+)*+"
    rb"package[ \t]++(?!object\b)([\w.`\x80-\xff]++)",
    re.DOTALL,
)
_PACKAGE = re.compile(rb"^[ \t]*+package[ \t]++(?!object\b)([\w.`\x80-\xff]++)", re.MULTILINE)


class Jvm(Namespaces):
    suffixes = (".java", ".kt", ".kts", *_SCALA)
    relative = _SCALA
    before = rb"\bimport\s[^\n]{0,999}?"

    def declared(self, path: str) -> Iterator[str]:
        """Scala's clauses nest, so that `package a` and then `package b` declare `a.b`."""
        text, names = self.tree.text(path), list[str]()
        clause = _CLAUSE.match(text) or _PACKAGE.search(text)
        while clause:
            names.append(clause[1].decode(errors="replace").replace("`", ""))
            clause = _CLAUSE.match(text, clause.end())
        if names:
            yield ".".join(names)
        # What a package object holds is in the package of its name.
        for name in re.findall(rb"\npackage object (\w++)", text) if path.endswith(_SCALA) else ():
            yield ".".join([*names, name.decode()])
