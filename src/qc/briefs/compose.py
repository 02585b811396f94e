"""Puts a brief together: git's views or code, as the first look suggests, in one safe text."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from qc.agents.live_log import Session
from qc.agents.shown_lines import Lines
from qc.answers.converge.options import Options
from qc.answers.converge.question import Models, Question, parse_question
from qc.answers.converge.typed_paths import intent_from_root
from qc.answers.leads.memories import Memories
from qc.answers.records import CONVERGED, Hit
from qc.answers.relations.claims import subfolder_caveat
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.repository import Repository
from qc.base.display import printable, shell_line
from qc.base.english.asking import is_question, only_steers
from qc.base.english.context import Context
from qc.base.errors import InputError
from qc.base.settings import MAX_BRIEF_BUDGET, Settings, load_settings
from qc.briefs.git import GitBrief, brief_git
from qc.briefs.records import Brief, BriefStep
from qc.briefs.request import BriefRequest
from qc.briefs.safety import defuse
from qc.history.predict.first_look import FirstLook, FirstLookModel
from qc.index.place import Place, folder_in
from qc.index.store import IndexNotReadyError
from qc.index.view import Index

if TYPE_CHECKING:
    from qc.briefs.code.selection import Finding

GIT_SECONDS = 0.6
# Past this, bytes or escapes have swollen the code, and it is searched again with less room.
_SLIGHT_EXCESS = 1.05
# Why code was shown, or was not.
LOOKUP, LIKELY, ASKED_FOR = (
    "a lookup that converged",
    "the code is likely to be opened",
    "asked for",
)
NO_SUBJECT, SWITCHED_OFF = "nothing to look for", "code briefs are off"
GIT_FIRST, UNLIKELY = "the first look is at git", "no code is likely enough"
NOT_NEWS, NOT_WORTH_IT = "the answer is in a file that is read or denied", "no excerpt is worth it"
HIDDEN = "the file asked about is not one that is shown"

_log = logging.getLogger(__name__)


class Reader(NamedTuple):
    """Describes who will read a brief.

    `sent` holds the lines that earlier briefs gave the `session`. `folders` are where the reader
    began and where it is now: it gets no text from outside the first. It takes a text whose `size`
    is at most `cap`, from the files in `scope`. One that `insists` gets code however unlikely it is
    to be needed. After the `deadline`, the search widens no further.
    """

    session: Session = Session()
    sent: Mapping[str, Sequence[Lines]] = {}
    folders: Sequence[str] = ()
    cap: int = MAX_BRIEF_BUDGET
    size: Callable[[str], int] = len
    insists: bool = False
    is_subagent: bool = False
    deadline: float = inf
    scope: Scope = EVERYWHERE


def _counts_lines(brief: Brief) -> bool:
    """Says whether a brief states on how many lines a name is, or that it is on none."""
    return any(step.operator == "match" for step in brief.trace)


class Composer:
    """Makes the briefs of one repository for one reader."""

    def __init__(self, repository: Repository, settings: Settings, reader: Reader) -> None:
        self._repository, self._settings, self._reader = repository, settings, reader
        self._allowed = repository.read_rules(reader.folders).allow
        self._budget = min(settings.brief_budget, reader.cap)
        root, folders = repository.root, reader.folders or [repository.root]
        self._start = Place(root, folder_in(root, folders[0]))
        self._place = Place(root, folder_in(root, folders[-1]))

    def brief(self, prompt: str) -> Brief:
        reader = self._reader
        look = FirstLookModel.load().predict(prompt, session=reader.session)
        has_git = self._settings.git_briefs and not any(reader.scope)  # Its views show every file.
        git = self._git(look, prompt) if has_git else GitBrief()
        return self.beside(git, prompt, look)

    def beside(
        self, git: GitBrief, prompt: str, look: FirstLook, memories: Memories | None = None
    ) -> Brief:
        """Adds code to git's part. `memories` replaces the tree's own, for a replay."""
        try:
            code = self._code(prompt, look, git, memories)
        except IndexNotReadyError:
            if not git.views:
                raise
            code = Brief(reason=GIT_FIRST)
        _log.debug("code: %s, at a chance of %.2f", code.reason, code.chance)
        if not git.views:
            return code
        step = BriefStep("git", " ".join(git.views), round(look.git, 4), len(git.text))
        return code.replace(
            text="\n\n".join(filter(None, (git.text, code.text))),
            commands=tuple(map(shell_line, git.commands)),
            trace=(step, *code.trace),
            views=git.views,
        )

    def _excess(self, text: str) -> float:
        """Says how many times too large a text is, by the budget or by the client's measure."""
        by_client = self._reader.size(text) / (self._reader.cap or 0.5)
        return max(len(text) / (self._budget or 0.5), by_client)

    def _fits(self, text: str) -> bool:
        return self._excess(text) <= 1

    def _git(self, look: FirstLook, prompt: str) -> GitBrief:
        """Shows git's views, in fewer characters if escapes or bytes make them too large."""
        start, budget = self._start, self._budget

        def allowed(path: str) -> bool:
            return self._allowed(os.path.join(start.folder, path))

        for _ in range(3):
            git = brief_git(
                start.here, look, budget=budget, allowed=allowed, seconds=GIT_SECONDS, prompt=prompt
            )
            if self._fits(text := defuse(git.text)):
                return git._replace(text=text)
            budget = int(0.9 * len(git.text) / self._excess(text))
        return GitBrief()

    def _code(
        self, prompt: str, look: FirstLook, git: GitBrief, memories: Memories | None
    ) -> Brief:
        reader = self._reader
        request = BriefRequest.of(prompt, reader.session, reader.sent, self._allowed)
        if not self._settings.code_briefs:
            return Brief(reason=SWITCHED_OFF)
        if only_steers(request.subject):
            return Brief(reason=NO_SUBJECT)
        if not git.views:
            self._repository.begin()  # The tree is checked while the prompt is parsed.
        options = Options(place=self._place)
        question = parse_question(request.subject, context=request.context, options=options)
        question = question._replace(scope=reader.scope) if any(reader.scope) else question
        request = request._replace(
            prompt=intent_from_root(prompt, self._place),
            folder=self._place.folder,
            start=self._start.folder,
            scope=reader.scope,
        )
        hits = self._answer(question, memories)
        if git.views and not (hits or reader.insists or is_question(request.subject)):
            return Brief(reason=GIT_FIRST)
        shown = [hit for hit in hits if self._allowed(hit.path)]
        if hits and not self._is_news(shown, hits[0].probability, request):
            return Brief(reason=NOT_NEWS)
        return self._repository.consult(
            lambda index: self._search(
                reader.scope.narrow(index), request, look, shown, git.text, memories
            ),
            _counts_lines,
        )

    def _answer(self, question: Question, memories: Memories | None) -> Sequence[Hit]:
        threshold = self._settings.threshold
        if question.wanted_chance < threshold:
            return ()
        answer = self._repository.answer(question, threshold, models=Models(memories))
        return answer.hits if answer.status == CONVERGED else ()

    @staticmethod
    def _is_news(hits: Sequence[Hit], surest: float, request: BriefRequest) -> bool:
        """Says whether the model lacks a line of the answer, as opposed to one of a runner-up."""
        best = (hit for hit in hits if hit.probability >= surest / 2)
        return any(not request.holds(hit.path, hit.line or 1) for hit in best)

    def _search(
        self,
        index: Index,
        request: BriefRequest,
        look: FirstLook,
        hits: Sequence[Hit],
        before: str,
        memories: Memories | None,
    ) -> Brief:
        from qc.briefs.code.decision import TASK_CHANCE, chance_of_use, least_chance
        from qc.briefs.code.files import asks_only_for_hidden_files, ranking_of
        from qc.briefs.code.model import BriefModel

        model, reader = BriefModel.shipped(), self._reader
        ranking = ranking_of(index, request, memories or Memories.load(index.root))
        if not hits and asks_only_for_hidden_files(index, ranking):
            return Brief(reason=HIDDEN)
        if reader.is_subagent:
            ranking = ranking._replace(asks=True)  # It was sent to find something out.
        chance = chance_of_use(ranking, look, model.speak)
        least = max(least_chance(ranking), TASK_CHANCE if before else 0)
        reason = LOOKUP if hits else LIKELY if chance >= least else ""
        if not reason and not reader.insists:
            return Brief(reason=UNLIKELY, chance=chance)
        # Most prompts end above, and need not import the parsers.
        from qc.briefs.code.selection import find_code

        def search(room: int) -> Finding:
            return find_code(index, ranking, room, hits, deadline=reader.deadline)

        return self._worded(
            search, before, request, Brief(reason=reason or ASKED_FOR, chance=chance)
        )

    def _worded(
        self, search: Callable[[int], Finding], before: str, request: BriefRequest, brief: Brief
    ) -> Brief:
        """Searches, and words as many of the moves as fit, since their sizes were estimates."""
        from qc.briefs.code.layout import excerpts_of, word_code

        root, folders = self._repository.root, self._reader.folders
        where = f" under {printable(root)}" if folders and folders[-1] != root else ""
        where += subfolder_caveat(root)
        found = search(room := self._budget - len(before))
        text = defuse(word_code(found.moves, request, where))
        if (excess := self._excess(before + text)) > _SLIGHT_EXCESS:
            found = search(int(min(room, len(text)) / excess))
        for count in range(len(found.moves), 0, -1):
            text = defuse(word_code(moves := found.moves[:count], request, where))
            if self._fits(f"{before}\n\n{text}" if before else text):
                trace = tuple(found.trace[:count])
                return brief.replace(text=text, excerpts=excerpts_of(moves, request), trace=trace)
        return brief.replace(reason=NOT_WORTH_IT)


def requested_brief(
    repository: Repository,
    prompt: str,
    context: str | Context | None = None,
    budget: int = MAX_BRIEF_BUDGET,
    *,
    insist: bool = True,
    threshold: float | None = None,
    folder: str = "",
    scope: Scope = EVERYWHERE,
    deadline: float = inf,
) -> Brief:
    """Makes a brief outside any session, for a reader in `folder` of the tree.

    Unless one is to `insist`, it is what the hook sends.
    """
    if isinstance(budget, bool) or not isinstance(budget, int) or budget < 0:
        raise InputError(f"the budget must be a number of characters, 0 or more, not {budget!r}")
    session, settings = Session(context=parse_question(prompt, 1, context).context), load_settings()
    if threshold is not None:
        settings = settings._replace(threshold=threshold)
    folders = [Place(repository.root, folder).here]
    reader = Reader(session, {}, folders, budget, insists=insist, deadline=deadline, scope=scope)
    return Composer(repository, settings, reader).brief(prompt)


def warm(repository: Repository) -> None:
    """Loads the code and models that a brief needs, so that the first is as quick as any."""
    settings = Settings(git_briefs=False)
    Composer(repository, settings, Reader(insists=True)).brief("how does main start?")
