"""Gathers the prompts that have no tags, and of which only some possible actions are known."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from qc.agents.records import Pair
from qc.base.english.lexicon import AUXILIARIES, CONTRACTED_QUESTIONS, COPULAS, QUESTION_WORDS
from qc.planning import actions as a
from training.actions.grammar import draw
from training.sources import DATA, read_rows
from training.sources.logs import anonymised, prompted_work
from training.sources.lookups import APPLICATION_LOOKUPS, OWN_LOOKUPS

GENERATED_PER_CLASS = 5000
CAPITALISED_SHARE = 0.3
QUESTION_MARK_SHARE = 0.45
FULL_STOP_SHARE = 0.05
LISTED, CORPUS, GENERATED, REAL = "listed", "corpus", "generated", "real"

_QUESTION_OPENERS = QUESTION_WORDS.union(CONTRACTED_QUESTIONS, COPULAS, AUXILIARIES)
_NO_LOOKUP = (a.OTHER,)
_ANY_LOOKUP = a.ACTIONS[1:]
# Those prompts were written as questions about where something is.
_WHERE = tuple(it for it in _ANY_LOOKUP if it not in a.HISTORY)
_BY_LABEL = {
    "concept": (a.LOCATE,),
    "described": (a.LOCATE, a.PLACE, a.DEFINITION),
    "docs": (a.DOCS, a.MENTIONS, a.LOCATE),
    "tests": (a.TESTS, a.LOCATE),
    "definition": (a.DEFINITION, a.PLACE),
    "callers": (a.CALLERS, a.USES),
    "file": (a.FILE, a.LOCATE, a.PLACE),
    "literal": (a.TEXT, a.PLACE, a.VARIABLE),
}


class Prompt(NamedTuple):
    """Asks for one of the `actions`. `wrote` is None unless real work followed."""

    text: str
    actions: tuple[str, ...]
    origin: str
    group: str = ""
    wrote: bool | None = None


def _listed() -> Iterator[Prompt]:
    for name, actions in (("any_lookups.txt", _WHERE), ("other_prompts.txt", _NO_LOOKUP)):
        for text in (DATA / name).read_text(encoding="utf-8").splitlines():
            yield Prompt(text, actions, LISTED)


def _of_the_corpus() -> Iterator[Prompt]:
    """A question about something absent is a lookup too. A bug's title is left out."""
    for path in (*OWN_LOOKUPS, *APPLICATION_LOOKUPS):
        for row in read_rows(path):
            if row["kind"] != "issue":
                actions = _BY_LABEL.get(row.get("tag") or row["kind"], _WHERE)
                yield Prompt(row["query"], actions, CORPUS)


def _generated() -> Iterator[Prompt]:
    chance = Random(0)
    for slot, actions in (("lookup", _WHERE), ("other", _NO_LOOKUP)):
        for _ in range(GENERATED_PER_CLASS):
            text = draw(slot, chance)
            if chance.random() < CAPITALISED_SHARE:
                text = text[0].upper() + text[1:]
            yield Prompt(text, actions, GENERATED)


def _punctuated(prompt: Prompt, chance: Random) -> Prompt:
    """Real prompts end with a mark far more often than written ones, which must not tell."""
    is_question = prompt.text.lower().split()[0].replace("'", "") in _QUESTION_OPENERS
    share, mark = (QUESTION_MARK_SHARE, "?") if is_question else (FULL_STOP_SHARE, ".")
    if " " in prompt.text and prompt.text[-1].isalnum() and chance.random() < share:
        return prompt._replace(text=prompt.text + mark)
    return prompt


def written_prompts() -> list[Prompt]:
    chance = Random(0)
    return [_punctuated(it, chance) for it in (*_listed(), *_of_the_corpus(), *_generated())]


def real_prompts(repositories: Mapping[str, Sequence[Pair]]) -> Iterator[Prompt]:
    """Takes people's prompts from each repository's work. The few lookups are listed by id."""
    lines = (DATA / "real_lookups.txt").read_text(encoding="utf-8").splitlines()
    lookups = {line for line in lines if not line.startswith("#")}
    for name, pairs in repositories.items():
        for pair in anonymised(prompted_work(pairs)):
            if text := pair.intent.strip():
                actions = _ANY_LOOKUP if pair.id in lookups else _NO_LOOKUP
                yield Prompt(text, actions, REAL, name, pair.wrote)
