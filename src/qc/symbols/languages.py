"""Lists the languages, and tells which one a file is in."""

from __future__ import annotations

from typing import NamedTuple

_WORD = rb"[\w\x80-\xff]+"


class Language(NamedTuple):
    """Says how the files of one language are read.

    `files` lists suffixes and whole names. `grammar` is a module, with its function after a colon
    unless that is `language`. `queries` names files in `queries/`, by default the language's own.
    `word` matches a name, and `separators` stand between a qualifier and a name.
    """

    name: str
    files: str = ""
    grammar: str = ""
    queries: tuple[str, ...] = ()
    word: bytes = _WORD
    separators: tuple[bytes, ...] = (b".",)


_TYPESCRIPT = ("typescript", "ecmascript")
LANGUAGES = (
    Language("python", ".py .pyi .pyw .bzl", "tree_sitter_python"),
    Language("go", ".go", "tree_sitter_go"),
    Language(
        "javascript",
        ".js .jsx .mjs .cjs",
        "tree_sitter_javascript",
        ("javascript", "ecmascript", "jsx"),
    ),
    Language(
        "typescript", ".ts .mts .cts", "tree_sitter_typescript:language_typescript", _TYPESCRIPT
    ),
    Language("tsx", ".tsx", "tree_sitter_typescript:language_tsx", (*_TYPESCRIPT, "jsx")),
)
UNKNOWN = Language("")
_BY_FILE = {file: language for language in LANGUAGES for file in language.files.split()}


def language_of(path: str, text: bytes = b"") -> Language:
    """Picks a file's language by its name. An unknown one has the name ""."""
    name = path.rpartition("/")[2]
    return _BY_FILE.get(name) or _BY_FILE.get(name[name.rfind(".") :].lower(), UNKNOWN)
