"""Reads labelled requests to `qc do`, and gives each project's commands and checkout."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from qc.agents.records import Pair
from qc.history.recipes.book import RecipeBook
from qc.history.recipes.checkout import Checkout
from qc.history.recipes.form import Recipe
from training.sources import PINS
from training.workspace import Workspace

_COMMITS: dict[str, str] = PINS["replayed"] | PINS["requested"]
_IGNORED = re.compile(r"^(?:env )?(?:\w+=\S+ )*|(?: 2>&1)?(?: \| (?:tail|head)[-n\d ]*)?$")


class Request(NamedTuple):
    """`rule` matches the right commands, and is empty if nothing should be proposed."""

    text: str
    rule: str

    def accepts(self, recipe: Recipe) -> bool:
        command = _IGNORED.sub("", recipe.command)
        shown = f"{recipe.folder}: {command}" if recipe.folder else command
        return re.fullmatch(self.rule, shown) is not None


def read_requests(path: Path) -> dict[str, list[Request]]:
    """Gives each repository's requests."""
    data = tomllib.loads(path.read_text("utf-8"))
    return {
        repository: [
            Request(text, re.sub(r"<(\w+)>", lambda part: f"(?:{data['parts'][part[1]]})", rule))
            for wordings, rule in (own | data.get("everywhere", {})).items()
            for text in wordings.split("; ")
        ]
        for repository, own in data["requests"].items()
    }


def checkout_of(workspace: Workspace, repository: str, pairs: Iterable[Pair]) -> Checkout:
    """Takes the work in all clones of a repository as one project's."""
    book = RecipeBook()
    for pair in sorted(pairs, key=lambda pair: pair.time):
        book.learn(pair)
    return Checkout(str(workspace.tree(repository, _COMMITS[repository])), book)
