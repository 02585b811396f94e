"""The unix command that each operator stands for."""

from __future__ import annotations

from qc.intent.arguments import last_name, main_symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from qc.intent.arguments import Arguments

_MAX_PATTERNS = 8
_MAX_PATHS = 5


def command_for(operator: str, arguments: Arguments, paths: Sequence[str]) -> list[str]:
    """Words from the intent only ever follow `-e`, and paths `--`."""
    where = ["--", arguments.scope or "."]
    words = list(dict.fromkeys(term.word for term in arguments.terms))[:_MAX_PATTERNS]
    patterns = [part for word in words for part in ("-e", word)]
    name = last_name(main_symbol(arguments))
    if operator == "read":
        return ["cat", "--", arguments.paths[0]]
    if operator == "find":
        return ["find", ".", "-ipath", f"*/{arguments.paths[0]}"]
    if operator in ("define", "callers"):
        return ["rg", "-lwF", "-e", name, *where]
    if operator == "match":
        return ["rg", "-ilF", "-e", arguments.quotes[0], *where]
    if operator in ("locate", "recall"):
        return ["rg", "-ilF", *patterns, *where]
    return ["rg", "-icF" if operator == "narrow" else "-inF", *patterns, "--", *paths[:_MAX_PATHS]]
