"""The operators that check their own topic: mentions, history, values and the project.

Each is imported when a clause first asks for it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from qc.answers.converge.clause import Clause
from qc.answers.converge.operator import Inputs, Operator
from qc.answers.converge.state import LINES, NOTHING, State
from qc.answers.findings import Finding, Inquiry
from qc.base import ops
from qc.base.english.lexicon import word_set
from qc.planning import actions as a

_ABOUT_A_TEXT = word_set(
    "come comes coming came originate originates search searching grep rg string text message msg "
    "error exception warning log logs logged logging line lines literal phrase label print prints "
    "printed printing raise raises raised throw throws thrown emit emits emitted output outputs "
    "produce produces produced generate generates generated return returns returned write writes "
    "written say says shows shown display displays displayed appear appears occur occurs "
    "occurrence occurrences contain contains get getting seeing source project exact defined"
)


def state_of_finding(source: str, finding: Finding | None) -> State | None:
    if finding is None:
        return None
    paths = tuple(dict.fromkeys(hit.path for hit in finding.hits))
    is_answer = finding.absent or bool(finding.hits)
    return State(
        LINES,
        paths,
        (1.0,),
        max(finding.total, len(paths)),
        source,
        finding.hits,
        finding.confidence * is_answer,
        doubt=finding.reason,
        reason=finding.reason,
        absent=finding.absent,
        commits=finding.commits,
        conversations=finding.conversations,
        commands=finding.commands,
    )


def history_states(inquiries: Sequence[Inquiry]) -> list[State | None]:
    from qc.answers.commits import find_commits

    return [state_of_finding("history", finding) for finding in find_commits(inquiries)]


def _history(inputs: Inputs, state: State) -> State | None:
    return history_states([inputs.inquiry(state)])[0]


def _mentions(inputs: Inputs, state: State) -> State | None:
    from qc.answers.mentions import find_mentions

    return state_of_finding("mentions", find_mentions(inputs.inquiry(state)))


def _no_text(inputs: Inputs, state: State) -> State | None:
    from qc.answers.mentions import absent_text

    return state_of_finding("no-text", absent_text(inputs.inquiry(state)))


def _quotes_a_text(clause: Clause) -> bool:
    """In `Task "biuld" does not exist`, what is quoted is only a value within the text."""
    is_quoted = clause.action == a.TEXT and clause.topic.is_quoted and not clause.listed
    return is_quoted and _ABOUT_A_TEXT.issuperset(map(str.lower, clause.arguments.subject))


def _value(inputs: Inputs, state: State) -> State | None:
    from qc.answers.values import find_value

    return state_of_finding("value", find_value(inputs.inquiry(state)))


def _project(inputs: Inputs, state: State) -> State | None:
    from qc.answers.project import find_in_project

    return state_of_finding("project", find_in_project(inputs.inquiry(state)))


def _asks(*actions: str) -> Callable[[Clause], bool]:
    return lambda clause: clause.action in actions and not clause.points_back


HISTORY = Operator("history", ops.GIT, NOTHING, _asks(*a.HISTORY), _history, None, LINES, True)
OPERATORS = (
    Operator("mentions", ops.SEARCH_TEXT, NOTHING, _asks(a.MENTIONS), _mentions, None, LINES),
    Operator("no-text", ops.SEARCH_TEXT, NOTHING, _quotes_a_text, _no_text, None, LINES),
    HISTORY,
    Operator("value", ops.SEARCH_TEXT, NOTHING, _asks(*a.VALUES), _value, None, LINES),
    Operator("project", ops.READ_FILE, NOTHING, _asks(*a.PROJECT), _project, None, LINES),
)
