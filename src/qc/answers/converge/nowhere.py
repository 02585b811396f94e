"""The operators that show that a question's file or name is not in the project at all."""

from __future__ import annotations

import os

from qc.answers.converge.checked import state_of_finding
from qc.answers.converge.clause import Clause
from qc.answers.converge.operator import Inputs, Operator
from qc.answers.converge.state import LINES, NOTHING, State
from qc.answers.findings import Finding
from qc.answers.question.names import fold
from qc.answers.question.topic import Topic
from qc.answers.relations.scope import EVERYWHERE
from qc.base import ops
from qc.planning import actions as a

# A plain word may stand for something that the code calls otherwise.
_NO_SUCH_WORD, _NO_SUCH_FILE = 0.9, 0.97
_ALIKE = 0.85


def _file_name(topic: Topic) -> str:
    """Gives a name that can only be a file's: it has a suffix, or is such as "Dockerfile"."""
    name = topic.text.rpartition("/")[2]
    is_usual = name.isalpha() and name.lower().endswith("file") and len(name) > len("profile")
    return name if (topic.path and "." in name and "*" not in name) or is_usual else ""


def _no_file(inputs: Inputs, _: State) -> State | None:
    sources, topic = inputs.sources, inputs.clause.topic
    name = _file_name(topic)
    if sources.named(name) or os.path.lexists(os.path.join(inputs.root, topic.text.lstrip("/"))):
        return None
    from difflib import get_close_matches

    # Code may write or read a file that is not kept with it.
    if any(it.is_code and it.has(name) for it in sources.all_that_may_hold(name, EVERYWHERE)):
        return None
    if (skipped := sources.gaps().paths()) is None:
        return None
    names = {it.rpartition("/")[2].lower() for it in (*sources.paths(), *skipped)}
    stem = fold(name.rpartition(".")[0] or name)
    # It may be mistyped, or have another suffix. Then the ranked search offers the nearest.
    if any(stem in fold(it) for it in names) or get_close_matches(name.lower(), names, 1, _ALIKE):
        return None
    command = ["find", ".", "-iname", name]
    reason = f"no file of the project is named {name}"
    return state_of_finding(
        "no-file", Finding((), _NO_SUCH_FILE, reason, True, commands=(command,))
    )


def _no_word(inputs: Inputs, state: State) -> State | None:
    from qc.answers.mentions import find_mentions

    inquiry = inputs.inquiry(state)
    found = find_mentions(inquiry._replace(said=()))
    if not found or not found.absent:
        return None
    sureness = found.confidence * (_NO_SUCH_WORD if inquiry.topic.is_plain else 1)
    return state_of_finding("no-word", found._replace(confidence=sureness))


def _asks_for_a_file(clause: Clause) -> bool:
    is_of_a_file = clause.action in (a.FILE, *a.RELATIONS)
    return is_of_a_file and not clause.frames and bool(_file_name(clause.topic))


def _asks_of_one_word(clause: Clause) -> bool:
    topic = clause.topic
    actions = (a.USES, a.IMPORTERS) if topic.is_plain else (*a.RELATIONS, a.VALUE)
    return (
        clause.action in actions and bool(topic.text) and " " not in topic.text and not topic.path
    )


OPERATORS = (
    Operator("no-file", ops.FIND_FILE, NOTHING, _asks_for_a_file, _no_file, None, LINES),
    Operator("no-word", ops.SEARCH_TEXT, NOTHING, _asks_of_one_word, _no_word, None, LINES),
)
