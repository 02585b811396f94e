"""Small projects in every language, for the tests of imports and their fuzzer."""

import tomllib
from pathlib import Path

from qc.index.symbols import outline

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))


def read_case(name):
    """Gives a case's target and its files."""
    files = dict(CASES[name])
    return files.pop("ask", None) or next(iter(files)), files


class Tree:
    def __init__(self, files):
        self.files, self.cache = files, {}

    def paths(self):
        return self.files.keys()

    def text(self, path):
        return self.files.get(path, "").encode()

    def outline(self, path):
        return outline(path, self.text(path), store=False)
