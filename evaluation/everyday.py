"""Puts everyday questions to qc, whole and with a part of its planning taken out."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from unittest.mock import patch

from evaluation import DATA
from evaluation.tables import table_of
from qc.answers.converge import choice, question, search
from qc.answers.converge.state import LINES, State
from qc.answers.records import CONVERGED
from qc.compiler import Compiler
from qc.harness.boards.questions import QuestionsBoard, questions_board, read_question, summarise
from qc.harness.metrics import share
from qc.harness.tables import Table
from qc.planning.actions import ACTIONS, OTHER
from qc.planning.model import ActionModel
from qc.planning.split import Part
from training.sources import PINS, read_rows
from training.sources.logs import mined, prompted_work
from training.workspace import Workspace

_SETS = {
    "everyday": "everyday.jsonl",
    "first blind set": "everyday_blind_1.jsonl",
    "second blind set": "everyday_blind_2.jsonl",
    "commits": "commits.jsonl",
}
_chances = ActionModel.chances


def _even_chances(model: ActionModel, part: Part) -> list[float]:
    """Still tells a lookup from any other prompt, but prefers no action to another."""
    other = _chances(model, part)[ACTIONS.index(OTHER)]
    return [other if it == OTHER else (1 - other) / (len(ACTIONS) - 1) for it in ACTIONS]


def _any_progress(state: State) -> float:
    """Tells only whether a step was made, so that the first move that finds anything is taken."""
    return LINES - state.precision + (not state.scores)


# Each part, with what stands in for it.
_PARTS: dict[str, list[tuple[object, str, object]]] = {
    "nothing": [],
    "the action model": [(ActionModel, "chances", _even_chances)],
    "the plans after the first": [(question, "MAX_PLANS", 1)],
    "the distance": [(search, "distance", _any_progress), (choice, "_DISCOUNT_PER_STEP", 0.0)],
}


def _board(workspace: Workspace, name: str) -> QuestionsBoard:
    rows = read_rows(DATA / _SETS[name])
    trees = {row["repo"]: workspace.tree(row["repo"], row["commit"]) for row in rows}

    @cache
    def compiler_in(corpus: str, folder: str) -> Compiler:
        return Compiler(trees[corpus] / folder, whole_repository=True)

    return questions_board(list(map(read_question, rows)), compiler_in)


def questions(workspace: Workspace) -> Iterator[Table]:
    for name in _SETS:
        board = _board(workspace, name)
        groups = board.by_kind() | {"all": list(board.outcomes)}
        rows = {kind: {"rows": len(it), **summarise(it)} for kind, it in groups.items()}
        yield table_of(f"Questions: {name}", "kind", rows)


def ablation(workspace: Workspace) -> Iterator[Table]:
    rows = {}
    for part, stand_ins in _PARTS.items():
        with ExitStack() as patches:
            for owner, name, stand_in in stand_ins:
                patches.enter_context(patch.object(owner, name, stand_in))
            boards = (_board(workspace, name) for name in _SETS if name != "commits")
            rows[part] = summarise([it for board in boards for it in board.outcomes])
    yield table_of("Everyday questions, by part", "without", rows)


def writes(workspace: Workspace) -> Iterator[Table]:
    """Asks each real prompt that led to a write of its repository, as that was last."""
    answered = list[bool]()
    for name, pairs in mined(workspace).items():
        if commit := PINS["replayed"].get(name):
            compiler = Compiler(workspace.tree(name, commit))
            for pair in (it for it in prompted_work(pairs) if it.wrote and it.intent.strip()):
                # Ranking leads takes most of the time, and says nothing of this.
                parsed = question.parse_question(pair.intent)
                may_answer = parsed.highest_confidence >= question.LOOKUP_FLOOR
                answer = may_answer and compiler.ask(pair.intent, context=pair.previous_reply)
                answered.append(bool(answer and (answer.absent or answer.status == CONVERGED)))
    figures = {"prompts": len(answered), "answered": sum(answered), "share": share(answered)}
    yield table_of("Real prompts that led to a write", "", {"shipped weights": figures})
