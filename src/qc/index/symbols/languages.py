"""Lists the languages, and tells which one a file is in."""

import re
from typing import NamedTuple

_WORD = rb"[\w\x80-\xff]+"
_DASHED = rb"[\w\x80-\xff]+(?:-[\w\x80-\xff]+)*"
# `valid?` is one name, but `a!=b` holds none that ends in a mark.
_PREDICATE = _WORD + rb"(?:[?!](?!=))?"
_LISP = rb"[\w\x80-\xff*+!?<>=-]+"


class Language(NamedTuple):
    """Says how the files of one language are read.

    `files` lists suffixes, whole names and interpreters (`#!name`). `grammar` is a module, with its
    function after a colon unless that is `language`. `queries` names files in `queries/`, by
    default the language's own. `scanner` names a function in `scanners/`, which runs first. `word`
    matches a name, and `separators` stand between a qualifier and a name. With `clauses`, adjacent
    definitions of one function are a single symbol. `opening` must come before any code. If it
    `hoists`, a variable is visible in all of its function, and not only in its block.
    """

    name: str
    files: str = ""
    grammar: str = ""
    queries: tuple[str, ...] = ()
    scanner: str = ""
    word: bytes = _WORD
    separators: tuple[bytes, ...] = (b".",)
    clauses: bool = False
    opening: bytes = b""
    hoists: bool = False


_TS = "tree_sitter_typescript:language_typescript"
_TSX = "tree_sitter_typescript:language_tsx"
_TS_QUERIES = ("typescript", "ecmascript")
_ARROWS = (b"::", b"->", b".")

# fmt: off
LANGUAGES = (
    Language("python", ".py .pyi .pyw .ipynb .bzl #!python", "tree_sitter_python", hoists=True),
    Language("javascript", ".js .jsx .mjs .cjs #!node", "tree_sitter_javascript",
             ("javascript", "ecmascript", "jsx")),
    Language("typescript", ".ts .mts .cts #!deno #!bun", _TS, _TS_QUERIES),
    Language("tsx", ".tsx", _TSX, (*_TS_QUERIES, "jsx")),
    Language("vue", ".vue", _TS, _TS_QUERIES, "components:scan"),
    Language("svelte", ".svelte", _TS, _TS_QUERIES, "components:scan"),
    Language("astro", ".astro", _TS, _TS_QUERIES, "components:scan"),
    Language("go", ".go", "tree_sitter_go"),
    Language("rust", ".rs", "tree_sitter_rust", scanner="rust:scan", separators=(b"::", b".")),
    Language("java", ".java", "tree_sitter_java", separators=(b".", b"::")),
    Language("kotlin", ".kt .kts", "tree_sitter_kotlin", scanner="kotlin:scan",
             separators=(b".", b"::")),
    Language("scala", ".scala .sc .sbt", "tree_sitter_scala"),
    Language("c", ".c .h", "tree_sitter_c", scanner="preprocessor:scan_c", separators=_ARROWS),
    Language("cpp", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tpp .cu .cuh .ino",
             "tree_sitter_cpp", ("cpp", "c"), "preprocessor:scan_c", separators=_ARROWS),
    Language("objective-c", ".m .mm", "tree_sitter_c", ("c",), "objective_c:scan",
             separators=_ARROWS),
    Language("csharp", ".cs .csx", "tree_sitter_c_sharp", scanner="preprocessor:scan_conditionals"),
    Language("ruby", ".rb .rake .gemspec .ru Rakefile Gemfile #!ruby", "tree_sitter_ruby",
             word=_PREDICATE, separators=(b"::", b"."), hoists=True),
    Language("php", ".php .phtml #!php", "tree_sitter_php:language_php",
             separators=(b"\\", b"::", b"->"), opening=b"<?php", hoists=True),
    Language("swift", ".swift", "tree_sitter_swift", scanner="preprocessor:scan_conditionals"),
    Language("dart", ".dart", scanner="dart:scan"),
    Language("elixir", ".ex .exs #!elixir", "tree_sitter_elixir", word=_PREDICATE, clauses=True),
    Language("lua", ".lua #!lua #!luajit", "tree_sitter_lua", separators=(b".", b":")),
    Language("haskell", ".hs", "tree_sitter_haskell", word=rb"\w[\w\x80-\xff']*", clauses=True),
    Language("zig", ".zig", "tree_sitter_zig"),
    Language("shell", ".sh .bash .zsh .ksh .bats .bashrc .zshrc #!sh #!bash #!zsh #!dash #!ksh",
             "tree_sitter_bash", word=_WORD + rb"(?:(?<=[a-z])-[a-z]\w*)*"),
    Language("r", ".r #!Rscript", scanner="scripts:scan_r", word=rb"[\w\x80-\xff.]+",
             separators=(b"::", b"$")),
    Language("powershell", ".ps1 .psm1 #!pwsh", scanner="scripts:scan_powershell", word=_DASHED,
             separators=(b".", b"::")),
    Language("clojure", ".clj .cljs .cljc .bb", scanner="clojure:scan", word=_LISP,
             separators=(b".", b"/")),
    Language("sql", ".sql .psql .ddl", scanner="sql:scan"),
    Language("terraform", ".tf .tfvars .hcl", scanner="schemas:scan_terraform", word=_DASHED),
    Language("protobuf", ".proto", scanner="schemas:scan_protobuf"),
    Language("prisma", ".prisma", scanner="schemas:scan_prisma"),
    Language("css", ".css .scss .sass .less", scanner="documents:scan_css", word=_DASHED),
    Language("markdown", ".md .mdx .markdown", scanner="documents:scan_markdown"),
    Language("yaml", ".yaml .yml", scanner="data:scan_yaml"),
    Language("toml", ".toml", scanner="data:scan_toml"),
    Language("json", ".json .jsonc .json5", scanner="data:scan_json"),
)
# fmt: on
UNKNOWN = Language("")
_BY_FILE = {file: language for language in LANGUAGES for file in language.files.split()}


def language_of(path: str, text: bytes = b"") -> Language:
    """Picks a file's language by its name, or its first line. An unknown one has the name ""."""
    name = path.rpartition("/")[2]
    suffix = name[name.rfind(".") :].lower()
    if suffix in (".h", ".m"):
        if re.search(rb"\n(?:@(?:interface|protocol|implementation)\b|#import\b)", b"\n" + text):
            return _BY_FILE[".m"]
        if suffix == ".m":
            # MATLAB has the same suffix.
            return UNKNOWN if re.search(rb"(?m)^(?:%|function\b)", text) else _BY_FILE[".m"]
        if b"::" in text or re.search(rb"\n[ \t]*(?:class|namespace|template)\b", b"\n" + text):
            return _BY_FILE[".cpp"]
    if language := _BY_FILE.get(name) or _BY_FILE.get(suffix):
        return language
    interpreter = re.match(rb"#! *\S*/(?:env +(?:-\S+ +)*)?([A-Za-z]+)", text[:200])
    return _BY_FILE.get(f"#!{interpreter[1].decode()}", UNKNOWN) if interpreter else UNKNOWN
