"""Draws texts from `grammar.toml`."""

import re
import tomllib
from functools import cache
from random import Random

from training.sources import DATA

_SLOT = re.compile(r"\{(\$?\w+)\}")


@cache
def _rules() -> dict[str, list[str]]:
    return tomllib.loads((DATA / "grammar.toml").read_text(encoding="utf-8"))


def draw(slot: str, chance: Random) -> str:
    return _SLOT.sub(lambda inner: draw(inner[1], chance), chance.choice(_rules()[slot]))
