"""The moves of the search. An engine gives each its effect, and `commands` its unix form."""

from __future__ import annotations

from qc.base import ops
from qc.base.frozen import Frozen
from qc.converge.state import FILES, NARROWED, NOTHING
from qc.intent import cues
from qc.intent.arguments import main_symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from qc.converge.state import State
    from qc.intent.arguments import Arguments
    from qc.intent.context import Context

# Below this chance of being a lookup, an intent gets leads and no attempt at an answer.
LOOKUP_FLOOR = 0.3


class Question(Frozen):
    """One intent, as the operators see it. `lookup` is the chance that it is a lookup."""

    arguments: Arguments
    lookup: float
    limit: int = 10
    context: Context | None = None

    @property
    def is_lookup(self) -> bool:
        return self.lookup >= LOOKUP_FLOOR


class Operator(Frozen):
    """Admissible on a state of the precision `needs`, for a question that it `suits`."""

    name: str
    op: str
    needs: int
    suits: Callable[[Question], bool]

    def admits(self, state: State, question: Question) -> bool:
        return state.precision == self.needs and self.suits(question)


def _names_a_file(question: Question) -> bool:
    given = question.arguments
    is_one_word = given.text.isalpha() and given.text.islower()
    is_cued = not given.cues.isdisjoint((cues.FILE, cues.CHANGELOG))
    is_described = not given.paths and (is_cued or is_one_word)
    return question.is_lookup and (len(given.paths) == 1 or is_described) and not given.quotes


def _names_a_whole_path(question: Question) -> bool:
    given = question.arguments
    return _names_a_file(question) and "/" in "".join(given.paths) and not given.subject


def _asks_for_callers(question: Question) -> bool:
    given = question.arguments
    return question.is_lookup and cues.CALLERS in given.cues and bool(main_symbol(given))


def _asks_for_a_definition(question: Question) -> bool:
    given = question.arguments
    names = (*given.symbols, *given.subject)
    is_a_name = len(names) == 1 and (
        given.symbols or names[0] == given.text or not names[0].islower()
    )
    is_typed = cues.DEFINITION in given.cues or bool(is_a_name)
    is_plain = given.cues <= {cues.DEFINITION, cues.FILE} and not given.paths
    return question.is_lookup and is_typed and is_plain and bool(main_symbol(given))


def _quotes_a_text(question: Question) -> bool:
    given = question.arguments
    return question.is_lookup and (bool(given.quotes) or cues.MESSAGE in given.cues)


def _is_lookup(question: Question) -> bool:
    return question.is_lookup


READ = Operator("read", ops.READ_FILE, NOTHING, _names_a_whole_path)
FIND = Operator("find", ops.FIND_FILE, NOTHING, _names_a_file)
DEFINE = Operator("define", ops.SEARCH_TEXT, NOTHING, _asks_for_a_definition)
CALLERS = Operator("callers", ops.SEARCH_TEXT, NOTHING, _asks_for_callers)
MATCH = Operator("match", ops.SEARCH_TEXT, NOTHING, _quotes_a_text)
LOCATE = Operator("locate", ops.SEARCH_TEXT, NOTHING, _is_lookup)
RECALL = Operator("recall", ops.FIND_FILE, NOTHING, lambda question: not question.is_lookup)
NARROW = Operator("narrow", ops.SEARCH_TEXT, FILES, _is_lookup)
# Lines are nearer the goal than any files, so without this gate it would always move first.
PINPOINT = Operator("pinpoint", ops.READ_FILE, NARROWED, _is_lookup)

OPERATORS = (READ, FIND, DEFINE, CALLERS, MATCH, LOCATE, RECALL, NARROW, PINPOINT)
