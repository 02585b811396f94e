"""Defines a clause: one action of a plan, with its arguments."""

from itertools import pairwise
from typing import NamedTuple

from qc.answers.question.arguments import Arguments
from qc.answers.question.frames import Frame
from qc.answers.question.names import Name
from qc.answers.question.topic import KINDS, Topic
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.retrieve.framing import arguments_of
from qc.base.english.lexicon import FUNCTION_WORDS, VERB_CLASSES, word_set
from qc.planning import actions as a

_OF_A_NAME = (a.PLACE, a.DEFINITION, *a.RELATIONS, *a.VALUES)
_MESSAGES = word_set("error warning message")
_REPLIES = word_set("done same fine wait cancel abort skip accept none")


class Clause(NamedTuple):
    """Asks for one action. `text` is what a ranked search reads, and `said` the action's words.

    A `condition` is a part that no operator can check. `points_back`: the topic is in the previous
    turn, or else in the clause's own `antecedent`. `frames` are set for a stack trace, and `listed`
    holds the texts of which every line is asked for.
    """

    action: str
    text: str
    topic: Topic = Topic()
    said: tuple[str, ...] = ()
    scope: Scope = EVERYWHERE
    condition: str = ""
    points_back: bool = False
    frames: tuple[Frame, ...] = ()
    listed: tuple[str, ...] = ()
    antecedent: str = ""

    @property
    def arguments(self) -> Arguments:
        return arguments_of(self.text, self.action, self.topic, self.said)

    @property
    def key(self) -> object:
        """Is the same for two clauses that would be searched alike."""
        return self._replace(said=(), topic=Topic() if self.action in a.RANKED else self.topic)

    @property
    def is_bare(self) -> bool:
        """Says whether it is only names. "Yes" and "Commit" are a reply and an order."""

        def stands_alone(name: Name) -> bool:
            word = name.name.lower()
            is_word = word in VERB_CLASSES or word in FUNCTION_WORDS or word in _REPLIES
            return name.is_code or bool(name.qualifier) or not (is_word or word == name.name)

        names = self.topic.names
        return bool(names) and KINDS.keys() >= set(self.said) and all(map(stands_alone, names))

    @property
    def is_about_a_message(self) -> bool:
        """Says whether its topic is only a name within a message, which it asks about."""
        pointed_at = (word for before, word in pairwise(self.said) if before in ("this", "that"))
        return self.action in _OF_A_NAME and not _MESSAGES.isdisjoint(pointed_at)

    def __str__(self) -> str:
        about = (self.antecedent or "it") if self.points_back else self.topic.text
        about = " ".join((self.text if self.action in a.RANKED else about).split())
        return f"{self.action}({about[:60]}{'…' * (len(about) > 60)}) {self.scope}".strip()
