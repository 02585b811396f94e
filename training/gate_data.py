"""Gathers the prompts that the gate learns from: written, generated and real."""

import random
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from qc.agents.records import Pair
from qc.base.english.lexicon import AUXILIARIES, CONTRACTED_QUESTIONS, COPULAS, QUESTION_WORDS
from training.sources import DATA, read_rows
from training.sources.logs import anonymised, prompted_work
from training.sources.lookups import OWN_LOOKUPS

GENERATED_PER_CLASS = 12000
CAPITALISED_SHARE = 0.3
QUESTION_MARK_SHARE = 0.45
FULL_STOP_SHARE = 0.05
LISTED, CORPUS, GENERATED, REAL = "listed", "corpus", "generated", "real"

_QUESTION_OPENERS = QUESTION_WORDS.union(CONTRACTED_QUESTIONS, COPULAS, AUXILIARIES)
_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Prompt:
    """Holds a labelled prompt.

    Validation holds out each `group` whole. `wrote` is None unless real work followed.
    """

    text: str
    is_lookup: bool
    origin: str
    group: str
    wrote: bool | None = None


def listed_prompts() -> Iterator[Prompt]:
    """Reads the written prompts.

    Prompts that open alike form a group, so that a held-out one is a new phrasing.
    """
    for name, is_lookup in (("gate_lookups.txt", True), ("gate_other_prompts.txt", False)):
        for text in (DATA / name).read_text(encoding="utf-8").splitlines():
            yield Prompt(text, is_lookup, LISTED, " ".join(text.lower().split()[:2]))


def corpus_prompts() -> Iterator[Prompt]:
    """Takes prompts from the labelled lookups.

    A question about something absent is a lookup too. A bug's title is neither class.
    """
    for path in OWN_LOOKUPS:
        for row in read_rows(path):
            if row["kind"] != "issue":
                yield Prompt(row["query"], True, CORPUS, row["corpus"])


def generated_prompts(count: int = GENERATED_PER_CLASS) -> Iterator[Prompt]:
    grammar = tomllib.loads((DATA / "gate_grammar.toml").read_text(encoding="utf-8"))
    chance = random.Random(0)

    def expand(slot: str) -> str:
        return _SLOT.sub(lambda inner: expand(inner[1]), chance.choice(grammar[slot]))

    for slot in ("lookup", "other"):
        for _ in range(count):
            text = expand(slot)
            if chance.random() < CAPITALISED_SHARE:
                text = text[0].upper() + text[1:]
            yield Prompt(text, slot == "lookup", GENERATED, "")


def _punctuated(prompt: Prompt, chance: random.Random) -> Prompt:
    """Varies how a prompt ends.

    Real prompts end with a mark far more often than written ones, which must not tell.
    """
    is_question = prompt.text.lower().split()[0].replace("'", "") in _QUESTION_OPENERS
    share, mark = (QUESTION_MARK_SHARE, "?") if is_question else (FULL_STOP_SHARE, ".")
    if " " in prompt.text and prompt.text[-1].isalnum() and chance.random() < share:
        return replace(prompt, text=prompt.text + mark)
    return prompt


def written_prompts() -> list[Prompt]:
    chance = random.Random(0)
    prompts = (*listed_prompts(), *corpus_prompts(), *generated_prompts())
    return [_punctuated(prompt, chance) for prompt in prompts]


def real_prompts(repositories: Mapping[str, Sequence[Pair]]) -> Iterator[Prompt]:
    """Takes people's prompts from each repository's work. The few lookups are listed by id."""
    lines = (DATA / "gate_real_lookups.txt").read_text(encoding="utf-8").splitlines()
    lookups = {line for line in lines if not line.startswith("#")}
    for name, pairs in repositories.items():
        for pair in anonymised(prompted_work(pairs)):
            if text := pair.intent.strip():
                yield Prompt(text, pair.id in lookups, REAL, name, pair.wrote)
