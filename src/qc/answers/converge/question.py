"""Checks what a caller asks, compiles it into plans, and names the models that will answer it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from qc.answers.converge.clause import Clause
from qc.answers.converge.filling import clauses_of, lone_names
from qc.answers.converge.options import MAX_INTENT_CHARACTERS, NO_OPTIONS, Options
from qc.answers.question.frames import parse_frames
from qc.answers.question.topic import KINDS
from qc.answers.relations.scope import EVERYWHERE, TESTS, Scope
from qc.base.english.chunks import split_quotes
from qc.base.english.context import Context
from qc.base.english.lexicon import CONTRACTED_QUESTIONS, QUESTION_WORDS
from qc.base.errors import InputError
from qc.history.predict.model import OpModel
from qc.planning import actions as a
from qc.planning.model import ActionModel
from qc.planning.proposals import clipped, propose

if TYPE_CHECKING:
    from qc.answers.leads.memories import Memories
    from qc.answers.lookups.model import LookupModel

MAX_LIMIT = 10_000
MAX_PLANS = 5
# Below this chance of being a lookup, an intent gets leads and no attempt at an answer.
LOOKUP_FLOOR = 0.3
# The chance that an intent is a lookup if it is a stack frame, or is only a symbol of the tree.
_PLAINLY_ASKED, BARE_NAME = 0.995, 0.98


class Plan(NamedTuple):
    """Is one reading of a question. `chance` is its share, given that the question is a lookup."""

    chance: float
    clauses: tuple[Clause, ...]

    def __str__(self) -> str:
        return " + ".join(map(str, self.clauses))


class Question(NamedTuple):
    """An intent with its likeliest `plans`, best first.

    `lookup` is the chance that no clause needs a model, and `seen` the files that the session has
    opened. With `explain`, a step that ranks files also says why the first beat the second.
    """

    text: str
    lookup: float
    plans: tuple[Plan, ...]
    limit: int = 10
    context: Context | None = None
    seen: Sequence[str] = ()
    explain: bool = False
    options: Options = NO_OPTIONS
    scope: Scope = EVERYWHERE

    @classmethod
    def of_action(cls, action: str, text: str) -> Question:
        """Makes a question whose whole text is surely for a ranked search, or for leads."""
        return cls(text, float(action != a.OTHER), (Plan(1.0, (Clause(action, text),)),))

    @property
    def is_bare(self) -> bool:
        """Says whether it is only a name, which is a lookup if the tree defines that."""
        clauses = self.plans[0].clauses if self.plans else ()
        return (
            len(clauses) == 1
            and clauses[0].action in (a.PLACE, a.DEFINITION)
            and clauses[0].is_bare
        )

    @property
    def highest_confidence(self) -> float:
        """Bounds the confidence of any answer, so that a caller may spare the search."""
        return max(self.lookup, BARE_NAME * self.is_bare)

    @property
    def is_lookup(self) -> bool:
        return self.lookup >= LOOKUP_FLOOR

    def within(self, scope: Scope) -> Question:
        """Narrows it further, to a scope's globs and to what lies outside its exclusions."""

        def narrowed(own: Scope) -> Scope:
            return own._replace(globs=scope.globs, outside=(*own.outside, *scope.outside))

        plans = tuple(
            Plan(chance, tuple(it._replace(scope=narrowed(it.scope)) for it in clauses))
            for chance, clauses in self.plans
        )
        return self._replace(plans=plans, scope=narrowed(self.scope))


class Models(NamedTuple):
    """Replaces learned parts, so that an evaluation can leave data out. None means the usual."""

    memories: Memories | None = None
    op_model: OpModel | None = None
    lookups: LookupModel | None = None


def _plans(text: str, scope: Scope, model: ActionModel) -> tuple[float, tuple[Plan, ...]]:
    lookup, proposals = propose(text, model)
    if name := lone_names(text, scope):
        return lookup, (Plan(1.0, (name,)),)
    alike: dict[object, Plan] = {}
    for proposal in proposals:
        # A clause's offsets are those of the clipped text.
        read = text if len(proposal.clauses) == 1 else clipped(text)
        clauses = clauses_of(read, proposal.clauses, scope)
        key = tuple(it.key if it.action not in a.RANKED else (it.text, it.scope) for it in clauses)
        known = alike.get(key) or Plan(0.0, clauses)
        alike[key] = known._replace(chance=known.chance + proposal.chance)
    return lookup, tuple(sorted(alike.values(), key=lambda plan: -plan.chance)[:MAX_PLANS])


def _listing(question: Question) -> Clause | None:
    """Says which texts `all` wants the lines of: bare names, quoted texts, or the whole intent."""
    text, scope = question.text, question.scope
    first = question.plans[0].clauses[0] if question.plans and question.is_lookup else None
    if first and not KINDS.keys() >= set(first.said) and first.action not in (a.PLACE, *a.RANKED):
        is_of_names = first.action in (a.DEFINITION, *a.RELATIONS) and not first.topic.is_plain
        asking = (*QUESTION_WORDS, *CONTRACTED_QUESTIONS, "did", "of", "for")
        if is_of_names or any(word in asking for word in first.said):
            return None
    if first and first.action == a.PLACE and (first.said or "|" in text):
        names = tuple(name.typed or name.name for name in first.topic.names)
        return first._replace(action=a.TEXT, listed=names) if names else None
    if any("\ud800" <= it <= "\udfff" for it in text):
        raise InputError("the text is not valid UTF-8; set the locale to your terminal's encoding")
    pieces = [(it.strip(), is_quoted) for it, is_quoted in split_quotes(text) if it.strip()]
    quoted = tuple(piece for piece, is_quoted in pieces if is_quoted)
    is_framed = first and first.topic.text == " ".join(quoted)
    texts = quoted if quoted and (len(pieces) == 1 or is_framed) else (text,)
    if any("\n" in it for it in texts):
        raise InputError("all lines can be listed only for a text of one line")
    if first and is_framed:
        scope = scope._replace(within=first.scope.within, outside=first.scope.outside)
    return Clause(a.TEXT, text, scope=scope, listed=texts)


def _compiled(question: Question, model: ActionModel) -> Question:
    text, scope, options = question.text, question.scope, question.options
    if not options.all and (frames := parse_frames(text)):
        sure: Clause | None = Clause(a.FILE, text, scope=scope, frames=frames)
    else:
        lookup, plans = _plans(text, scope, model)
        question = question._replace(lookup=lookup, plans=plans)
        sure = _listing(question) if options.all else None
    return (
        question._replace(lookup=_PLAINLY_ASKED, plans=(Plan(1.0, (sure,)),)) if sure else question
    )


def parse_question(
    intent: str,
    limit: int = 10,
    context: str | Context | None = None,
    seen: Sequence[str] = (),
    options: Options = NO_OPTIONS,
    model: ActionModel | None = None,
) -> Question:
    """Compiles an intent. A `context` that is a string is the agent's last reply."""
    if not isinstance(intent, str):
        raise InputError(f"the intent must be a string, not {type(intent).__name__}")
    if not intent.strip():
        raise InputError('the intent is empty; ask something, such as "where is the retry policy"')
    if len(intent) > MAX_INTENT_CHARACTERS:
        raise InputError(f"the intent is over {MAX_INTENT_CHARACTERS:,} characters; shorten it")
    if not isinstance(limit, int) or not 1 <= limit <= MAX_LIMIT:
        raise InputError(f"the limit must be from 1 to {MAX_LIMIT:,} files, not {limit!r}")
    if isinstance(context, str):
        context = Context(reply=context)
    elif not isinstance(context, Context | None):
        raise InputError(f"the context must be the last turn's text, not {type(context).__name__}")

    scope, model = (
        Scope(options.paths, "", (TESTS,) * options.no_tests),
        model or ActionModel.load(),
    )
    blank = Question(intent.strip(), 0.0, (), limit, context, seen, False, options, scope)
    question = _compiled(blank, model)
    if not options.place.folder:
        return question
    from qc.answers.converge.typed_paths import intent_from_root

    # A text whose lines are wanted is no path, whatever it looks like.
    listed = question.plans[0].clauses[0].listed if question.plans else ()
    from_root = blank.text if blank.text in listed else intent_from_root(blank.text, options.place)
    if from_root == blank.text:
        return question
    moved = _compiled(blank._replace(text=from_root), model)
    if not listed:
        return moved
    clause = moved.plans[0].clauses[0]._replace(listed=listed)
    return moved._replace(plans=(Plan(1.0, (clause,)),))
