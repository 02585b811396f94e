"""Each operator's commands: those that the unix engine runs, and the index engine's stand-ins."""

from __future__ import annotations

import os

from qc.converge.templates import Bounds, Templates, is_installed, needle, pasteable
from qc.intent.arguments import last_name, main_symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from qc.converge.state import State
    from qc.converge.templates import Command
    from qc.intent.arguments import Arguments, Term

MAX_TERMS = 10
# The operators that find a file by its name. What they lead to is its first lines.
BY_NAME = ("read", "find")

_SHOWN_PATHS = 5
_DEFINERS = ("class", "def", "fn", "func", "function", "struct", "type", "interface", "define", ")")
_USUAL_BOUNDS = Bounds((".git", "node_modules", ".venv"), by_ignore_files=True)
_templates_by_path: dict[str | None, Templates] = {}


def spellings(term: Term) -> tuple[str, ...]:
    """Texts of which every form of the term holds one: "retr" for both "retry" and "retries"."""
    stem, word = term.stem.decode("utf-8", "ignore"), term.word.lower()
    if len(stem) > 4 and stem.endswith(("y", "iz", "olv")):
        stem = stem[:-1]
    return (stem,) if stem in word else (stem, word)


def searched_terms(arguments: Arguments) -> list[Term]:
    """The weightiest, and of those the longest, since a long word is seldom common."""
    terms = [term for term in arguments.terms if term.stem.isalnum() or needle(spellings(term)[0])]
    return sorted(terms, key=lambda term: (-term.weight, -len(term.stem)))[:MAX_TERMS]


def _main_spellings(arguments: Arguments) -> list[str]:
    """Less the parts of an identifier and the weak words, unless there is nothing else."""
    terms = searched_terms(arguments)
    return [text for term in terms if term.weight == terms[0].weight for text in spellings(term)]


def typed_path(arguments: Arguments, root: str) -> str:
    return arguments.paths[0].removeprefix(f"{root}/").removeprefix("./")


def opening(operator: str, arguments: Arguments, root: str, templates: Templates) -> list[Command]:
    """What an operator that starts from nothing runs beside the count of each term, if anything."""
    name = needle(last_name(main_symbol(arguments)))
    if operator == "read":
        return [templates.head(typed_path(arguments, root))]
    if operator == "find":
        typed = [path.strip("/").rpartition("/")[2] for path in arguments.paths[:1]]
        names = [name for name in map(needle, typed or _main_spellings(arguments)) if name]
        return [templates.named(names)] if names else []
    if operator == "define" and name:
        return [templates.count([f"{word} {name}" for word in _DEFINERS], whole_words=True)]
    if operator == "callers" and name:
        return [templates.count([f"{name}("])]
    if operator == "match" and any(map(needle, arguments.quotes[:MAX_TERMS])):
        return [templates.count(arguments.quotes[:MAX_TERMS])]
    return []


def closing(
    operator: str, arguments: Arguments, source: str, paths: Sequence[str], templates: Templates
) -> Command:
    """What `narrow` or `pinpoint` runs on the files that the operator `source` found."""
    texts = _main_spellings(arguments)
    if source in BY_NAME or not texts:
        return templates.sizes(paths) if operator == "narrow" else templates.head(paths[0])
    return (templates.count_in if operator == "narrow" else templates.lines_in)(texts, paths)


def stand_in(operator: str, arguments: Arguments, state: State, root: str) -> str:
    """One short command that does by hand, from `root`, roughly what the index did."""
    search_path = os.environ.get("PATH")
    if not (templates := _templates_by_path.get(search_path)):
        templates = _templates_by_path[search_path] = Templates(_USUAL_BOUNDS, is_installed("rg"))
    if state.paths:
        paths = state.paths[:_SHOWN_PATHS]
        return pasteable([closing(operator, arguments, state.source, paths, templates)])
    texts = _main_spellings(arguments)
    if operator in ("define", "callers") and (name := needle(last_name(main_symbol(arguments)))):
        texts = [name, name.replace("_", "")]
    elif own := opening(operator, arguments, root, templates):
        return pasteable(own)
    return pasteable([templates.count(texts) if texts else templates.listing("")])
