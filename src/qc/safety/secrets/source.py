"""Holds a text together with its syntax, which decides whether a bare word can be a value."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property

from qc.safety.secrets.values import compiled

# In `CODE` a bare word is a variable, and in `SETTINGS` it is a value. A `DOCUMENT` is any other
# file, which may mix prose, commands and code. So may a `MESSAGE`: a prompt, a reply or a command.
CODE, SETTINGS, DOCUMENT, MESSAGE = "code", "settings", "document", "message"

_CODE_ENDINGS = """py pyi pyx pxd ipynb js mjs cjs jsx ts mts cts tsx vue svelte astro go rs rb rake
    php java kt kts scala sbt groovy gradle cs fs vb swift m mm c h cc cpp cxx hh hpp ino zig nim
    dart lua pl pm r jl ex exs erl hs ml clj cljs elm sol sql tf hcl bicep nix json jsonc json5
    jsonl css scss proto graphql prisma"""
_SETTINGS_ENDINGS = (
    "ini cfg conf cnf config properties env yml yaml toml service example sample dist"
)
_SYNTAXES = dict.fromkeys(_CODE_ENDINGS.split(), CODE)
_SYNTAXES |= dict.fromkeys(_SETTINGS_ENDINGS.split(), SETTINGS)

# Quotes may be escaped, as in a notebook or in JSON within a shell's string.
STRING = r"""(?:[bBrRuUfLN@]{1,2}+)?(?P<quote>\\{0,7}+(?:\"\"\"|\'\'\'|["'`]))
    (?P<string>(?:(?!(?P=quote))(?:\\.|[^\n])){0,4096}+)(?P=quote)"""
# The strings and comments of most languages. A wrong guess seldom outlasts its line.
_STRING_OR_COMMENT = r'''(?=["'`/\#\\-])(?:\\. | """(?s:.*?)(?:"""|\Z) | \'\'\'(?s:.*?)(?:\'\'\'|\Z)
    | "(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+' | `[^`]*+`
    | (?<!\S)(?:/\*(?s:.*?)(?:\*/|\Z) | (?://|\#[ ](?![ ]*+define)|--[ ]).*+))'''


def syntax_of(path: str) -> str:
    name = path.rpartition("/")[2].lower()
    if not name:
        return MESSAGE
    is_settings = name.startswith(".env") or name.endswith("rc")
    return _SYNTAXES.get(name.rpartition(".")[2], SETTINGS if is_settings else DOCUMENT)


class Source:
    """Holds a text, and reads only so far around any place in it, which keeps the time linear."""

    def __init__(self, text: str, syntax: str) -> None:
        # Carriage returns become blanks, so that every position stays as it was.
        self.text, self.syntax = text.replace("\\\r\n", " \\\n").replace("\r", " "), syntax
        # Copies for quick searches, with a question mark for each character past ASCII.
        self.narrow = self.text.encode("ascii", "replace")
        self.lowered = self.narrow.lower().decode()

    @cached_property
    def _edges(self) -> list[int]:
        found = compiled(_STRING_OR_COMMENT).finditer(self.text)
        return [edge for each in found for edge in (each.start() + 1, each.end())]

    def holding(self, cues: Iterable[str]) -> list[str]:
        """Picks the lower-case words that occur in the text, in any case."""
        return list(filter(self.lowered.__contains__, cues))

    def is_code_at(self, position: int) -> bool:
        """Says whether this place is in code, and outside its strings and comments."""
        return self.syntax == CODE and not bisect_right(self._edges, position) % 2

    def before(self, position: int, reach: int = 160) -> str:
        """Gives what stands before a place, on its line."""
        return self.text[max(position - reach, 0) : position].rpartition("\n")[2]

    def after(self, position: int, reach: int = 160) -> str:
        return self.text[position : position + reach].partition("\n")[0]
