"""Any configuration resolves any import in bounded time, and only to files of the tree.

pip install atheris && python fuzz/import_resolver.py -max_total_time=300 -timeout=5
"""

import re
import sys

import atheris

from fuzz.symbol_extractors import edited
from qc.index.modules import Resolver
from tests.index.modules.trees import CASES, Tree, read_case

TREES = [read_case(name) for name in CASES]
# Values of every type, and paths that are empty, circular or outside the tree.
VALUES = [b"null", b"1", b"[]", b"{}", b'""', b'"."', b'"../.."', b'"/"', b'"*"', b'"\\ud800"']
TOKEN = rb'"[^"\n]*"|\w+|\s+|.'


def check(data: bytes) -> None:
    """The first bytes pick one of the tests' trees and a file in it, and the others edit that."""
    if len(data) < 4:
        return
    target, files = TREES[data[0] % len(TREES)]
    path = list(files)[data[1] % len(files)]
    tokens = re.findall(TOKEN, files[path].encode()) or [b" "]
    if data[2] < 128:
        tokens[data[3] % len(tokens)] = VALUES[data[2] % len(VALUES)]
    tree = Tree(files | {path: edited(tokens, data[4:]).decode(errors="replace")})
    resolver = Resolver(tree)
    for _, clue in resolver.clues(target):
        re.compile(clue.pattern)
    for importer in files:
        found = [resolver.own_package(importer)]
        for imported in (*tree.outline(importer).imports, *resolver.declarations(importer)):
            assert resolver.targets(importer, imported).keys() <= files.keys()
            module = resolver.module(importer, imported.module, imported.line)
            found += [module, module and resolver.child(module, imported.name)]
        assert all(set(module.files) <= files.keys() for module in found if module)


if __name__ == "__main__":
    for number in range(len(TREES)):  # Rules are imported on first use, which must come first.
        check(bytes([number, 0, 255, 0]))
    atheris.instrument_all()  # its import hook misses an editable install
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
