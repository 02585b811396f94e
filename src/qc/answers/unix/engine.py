"""The operators' effects by real commands, one fan-out to each `expand`. It stores nothing.

The commands find the files and count the terms. The most promising are then judged by the same
ranker as the index engine's, and later commands confirm the files that it keeps. Leads come from
content alone, without history.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from qc.answers.converge.clause import Clause
from qc.answers.converge.operator import Inputs, Operator
from qc.answers.converge.question import Models, Question
from qc.answers.converge.spellings import searched_terms, spellings
from qc.answers.converge.state import DESCRIBE, FILES, LINES, NOTHING, State
from qc.answers.converge.templates import Command, pasteable
from qc.answers.leads.memories import Memories
from qc.answers.lookups import BY_PATH
from qc.answers.relations.claims import CUT_SHORT
from qc.answers.relations.scope import EVERYWHERE
from qc.answers.relations.sources import Sources
from qc.answers.unix.sample import Tally, choose_sample, promising, sample_index
from qc.answers.unix.sources import UnixSources
from qc.answers.unix.workspace import Workspace
from qc.base import ops
from qc.fanout import EXITED, Result
from qc.index.kinds import classify_paths

# An operator's own search says more than the count of one term.
_OWN_WEIGHT = 2.0
_MAX_NAMED_PATHS = 24
_MAX_FILES_OF_A_NAME = 40
# Beyond these, the files that `limit` asks for are not passed to a command.
_MAX_CONFIRMED = 200


def _without(state: State, paths: Collection[str]) -> State:
    kept = [at for at, path in enumerate(state.paths) if path not in paths]
    columns = {name: getattr(state, name) for name in ("paths", "scores", "files", "ranked")}
    cut: dict[str, Any] = {n: tuple(c[at] for at in kept) for n, c in columns.items() if c}
    return state._replace(**cut)


class UnixEngine:
    def __init__(
        self, workspace: Workspace, question: Question, clause: Clause, deadline: float
    ) -> None:
        self.question, self._clause = question, clause
        self._workspace, self.root = workspace, workspace.root
        self._sources = UnixSources(workspace, self._run, question.options)
        self.inputs = Inputs(question, clause, self._sources, Models(), deadline)
        self._ran: dict[str, list[Command]] = {}
        self._with_a_term: set[str] = set()
        self._all_finished = True

    def apply(self, operators: Sequence[Operator], state: State) -> list[State | None]:
        if state.precision > NOTHING:
            states = [self._close(operator, state) for operator in operators]
        elif operators[0].name == DESCRIBE:
            states = [self._refuse(operators[0])]
        elif operators[0].gives == LINES or self._clause.points_back:
            states = [self._verify(operator, state) for operator in operators]
        else:
            states = self._open(operators, state)
        if self._all_finished:
            return states
        cut_short: dict[str, Any] = {"confidence": 0.0, "doubt": CUT_SHORT, "absent": False}
        return [it._replace(**cut_short) if it and it.precision == LINES else it for it in states]

    def command(self, operator: Operator, state: State) -> str:
        return pasteable(self._ran.get(operator.name, ()))

    def _run(self, batch: Sequence[Command]) -> list[Result]:
        results = self._workspace.run(batch)
        self._all_finished &= all(result.outcome == EXITED for result in results)
        return results

    def _own_command(self, operator: Operator, state: State) -> Command | None:
        workspace, given = self._workspace, self._clause.arguments
        reads_typed_path = operator.op == ops.READ_FILE and state.precision == NOTHING
        if reads_typed_path and not workspace.may_show(workspace.relative(given.paths[0])):
            return None
        make = operator.command
        return make(workspace.templates, self._clause, state, workspace.root) if make else None

    def _verify(self, operator: Operator, state: State) -> State | None:
        """Lets the operator search for each name that it comes to, such as an alias."""
        sources, earlier = self._sources, len(self._sources.ran)
        after = operator.effect(self.inputs, state)
        own = operator.command and operator.command(
            self._workspace.templates, state.clause or self._clause, state, self.root
        )
        self._ran[operator.name] = sources.ran[earlier:] or [
            own or self._workspace.templates.listing("")
        ]
        return after._replace(commands=()) if after and sources.ran[earlier:] else after

    def _refuse(self, operator: Operator) -> State:
        self._ran[operator.name] = []
        doubt = "the unix engine cannot tell which symbol a description means; name it"
        return State(LINES, scores=(1.0,), source=operator.name, doubt=doubt)

    def _search(
        self, operators: Sequence[Operator], state: State
    ) -> tuple[list[Tally], dict[str, Tally]]:
        """Runs the opening commands, and returns each term's counts and each operator's finds."""
        workspace, terms = self._workspace, searched_terms(self._clause.arguments)
        counting = [workspace.templates.count(spellings(term)) for term in terms]
        own = {op: command for op in operators if (command := self._own_command(op, state))}
        outputs = [result.stdout for result in self._run([*counting, *own.values()])]
        for operator in operators:
            name, first = operator.name, [own[operator]] if operator in own else []
            self._ran[name] = first if name in BY_PATH else first + counting

        by_term = [
            Tally(workspace.counts_in(output), term.weight, term.stem, spellings(term))
            for term, output in zip(terms, outputs, strict=False)
        ]
        by_operator = {}
        for operator, output in zip(own, outputs[len(terms) :], strict=True):
            name = operator.name
            if operator.op == ops.FIND_FILE:
                by_operator[name] = Tally(dict.fromkeys(workspace.paths_in(output), 1), _OWN_WEIGHT)
            elif operator.op == ops.SEARCH_TEXT:
                by_operator[name] = Tally(workspace.counts_in(output), _OWN_WEIGHT)
        return by_term, by_operator

    def _admitted(self, paths: list[str]) -> list[str]:
        if not any(scope := self._clause.scope._replace(within="")):
            return paths
        kinds, _ = classify_paths(list(map(os.fsencode, paths)))
        return [path for path, kind in zip(paths, kinds, strict=True) if scope.admits(path, kind)]

    def _open(self, operators: Sequence[Operator], state: State) -> list[State | None]:
        workspace, arguments = self._workspace, self._clause.arguments
        by_term, by_operator = self._search(operators, state)
        main = (tally for tally in by_term if tally.weight == by_term[0].weight)
        self._with_a_term = {path for tally in main for path in tally.counts}
        ranked = self._admitted(promising(workspace, arguments, [*by_term, *by_operator.values()]))
        meant = [workspace.files_meant_by(typed) for typed in arguments.paths[:_MAX_NAMED_PATHS]]
        meant = list(map(self._admitted, meant))
        named = [path for files in meant for path in files[:_MAX_FILES_OF_A_NAME]]
        sample = choose_sample(workspace, (*named, *ranked), len(named) + self.question.limit)
        index = sample_index(workspace, sample, by_term)
        options = self.question.options
        sources = Sources(index, options.allow, store=False, folder=options.place.folder)
        clause = self._clause._replace(scope=EVERYWHERE)
        self._sampled = Inputs(
            self.question, clause, sources, Models(Memories()), self.inputs.deadline
        )

        states: list[State | None] = []
        for operator in operators:
            after, own = operator.effect(self._sampled, state), by_operator.get(operator.name)
            matched: Iterable[str] = self._admitted(list(own.counts)) if own else ranked
            if operator.name in BY_PATH:
                matched = meant[0] if meant else ()
            unjudged = sum(path not in sample for path in matched)
            has_run = bool(self._ran[operator.name])
            states.append(
                after._replace(total=after.total + unjudged) if after and has_run else None
            )
        return states

    def _close(self, operator: Operator, state: State) -> State | None:
        workspace, paths = self._workspace, state.paths[:_MAX_CONFIRMED]
        command = self._own_command(operator, state._replace(paths=paths))
        assert command
        self._ran[operator.name] = [command]
        (result,) = self._run([command])
        if state.source not in BY_PATH:
            output = result.stdout
            found = (
                workspace.counts_in(output)
                if state.precision == FILES
                else workspace.quoted_in(output, paths)
            )
            # A file that was found by its path or a minor term has no line to confirm it.
            state = _without(state, self._with_a_term.intersection(paths).difference(found))
        return operator.effect(self._sampled, state) if state.paths else None
