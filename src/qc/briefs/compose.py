"""Puts a brief together: an answer, or else git's views and a map, in one safe text."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from qc._ext import backends
from qc.agents.live_log import Session
from qc.agents.shown_lines import Lines
from qc.answers.converge.options import Options
from qc.answers.converge.question import parse_question
from qc.answers.converge.typed_paths import intent_from_root
from qc.answers.leads.memories import Memories
from qc.answers.question.arguments import Arguments, parse_arguments
from qc.answers.records import CONVERGED, Answer
from qc.answers.relations.claims import WITHHELD, subfolder_caveat
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import Sources
from qc.answers.repository import SECONDS_ALLOWED, Repository
from qc.base.display import shell_line
from qc.base.english.asking import only_steers
from qc.base.english.context import Context
from qc.base.errors import InputError
from qc.base.settings import MAX_BRIEF_BUDGET, Settings, load_settings
from qc.briefs.git import GitBrief, brief_git, choose_views
from qc.briefs.records import Brief, BriefStep
from qc.briefs.request import BriefRequest
from qc.briefs.safety import defuse
from qc.history.predict.first_look import FirstLook, FirstLookModel
from qc.index.place import Place, folder_in
from qc.index.store import IndexNotReadyError
from qc.index.view import Index

if TYPE_CHECKING:
    from qc.briefs.code.parts import Part

GIT_SECONDS = 0.6
# From this chance of a first look at git, its views do not wait for files to be ranked.
_SURELY_GIT = 0.8
# Why a brief has a map or an answer, or has none.
LOOKUP, QUOTED = "a question that qc answered", "a quoted text is in the source"
LIKELY, ASKED_FOR = "the code is likely to be opened", "asked for"
NO_SUBJECT, SWITCHED_OFF = "nothing to look for", "code briefs are off"
GIT_FIRST, UNLIKELY = "the first look is at git", "no code is likely enough"
HIDDEN, NO_ROOM = "the file asked about is not one that is shown", "nothing that was found fits"

_log = logging.getLogger(__name__)


class Reader(NamedTuple):
    """Describes who will read a brief.

    `sent` holds the lines that earlier briefs gave the `session`. `folders` are where the reader
    began and where it is now: it gets no text from outside the first. It takes a text whose `size`
    is at most `cap`, from the files in `scope`. One that `insists` gets a map however unlikely it
    is to be needed. It waits until the `deadline`.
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

    @property
    def seconds_left(self) -> float:
        return min(self.deadline - monotonic(), SECONDS_ALLOWED)


def is_settled(answer: Answer) -> bool:
    return answer.status == CONVERGED or answer.absent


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
        # A smaller map is better than a late one, so its optional parts get a third of the time.
        self._soon = monotonic() + (reader.deadline - monotonic()) / 3

    @backends.held()
    def brief(
        self,
        prompt: str,
        look: FirstLook | None = None,
        git: GitBrief | None = None,
        memories: Memories | None = None,
    ) -> Brief:
        """Makes a prompt's brief. A replay gives the `look`, `git` and `memories` of its time."""
        reader, settings = self._reader, self._settings
        request = BriefRequest.of(prompt, reader.session, reader.sent, self._allowed)
        why_not = SWITCHED_OFF if not settings.code_briefs else ""
        why_not = why_not or NO_SUBJECT * request.only_steers
        placed = request._replace(
            prompt=intent_from_root(prompt, self._place),
            folder=self._place.folder,
            start=self._start.folder,
            scope=reader.scope,
        )
        look = look or FirstLookModel.load().predict(prompt, session=reader.session)
        given = None if why_not or choose_views(look) else parse_arguments(placed.topic)
        has_names = bool(given and (given.symbols or given.quotes))  # Their lines may be counted.
        # The tree is checked while the prompt is parsed.
        with self._repository.checking(expects_claim=has_names) if given else nullcontext():
            may_answer = not (why_not or only_steers(request.subject))
            if may_answer and (answer := self._answer(request)):
                if is_settled(answer):
                    return self._answered(answer, placed)
                why_not = HIDDEN * (answer.reason == WITHHELD)
            git = git or self._git(look, prompt)
            code = Brief(reason=why_not)
            if not why_not:
                code = self._code(placed, given, look, git, memories)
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

    def _git(self, look: FirstLook, prompt: str) -> GitBrief:
        """Shows git's views, in fewer characters if escapes or bytes make them too large."""
        start, budget = self._start, self._budget
        if not self._settings.git_briefs or any(self._reader.scope):  # They show every file.
            return GitBrief()

        def allowed(path: str) -> bool:
            return self._allowed(os.path.join(start.folder, path))

        for _ in range(3):
            seconds = min(GIT_SECONDS, self._reader.seconds_left)
            git = brief_git(
                start.here, look, budget=budget, allowed=allowed, seconds=seconds, prompt=prompt
            )
            if self._excess(text := defuse(git.text)) <= 1:
                return git._replace(text=text)
            budget = int(0.9 * len(git.text) / self._excess(text))
        return GitBrief()

    def _answer(self, request: BriefRequest) -> Answer | None:
        """Tries to answer a prompt that may compile to a plan."""
        repository, reader, threshold = self._repository, self._reader, self._settings.threshold
        options = Options(place=self._place)
        question = parse_question(request.subject, context=request.context, options=options)
        if question.highest_confidence < threshold:
            return None
        question = question.within(reader.scope) if any(reader.scope) else question
        try:
            answer = repository.answer_for_model(
                question, threshold, start=self._start.here, seconds=reader.seconds_left
            )
            if answer.reason != WITHHELD:
                return answer
            # If the denied file is the answer, a map of the others would pass for it.
            whole = repository.answer(question, threshold, seconds=reader.seconds_left)
            return answer if is_settled(whole) else None
        except IndexNotReadyError:
            return None  # Git's views need no index.

    def _answered(self, answer: Answer, request: BriefRequest) -> Brief:
        from qc.briefs.code.answering import answer_parts
        from qc.safety.secrets.redaction import mask

        paths = (os.path.normpath(os.path.join(request.folder, it.path)) for it in answer.hits)
        hits = (hit.replace(path=path) for hit, path in zip(answer.hits, paths, strict=True))
        answer = answer.replace(hits=tuple(hits), reason=mask(answer.reason))

        def work(index: Index) -> Brief:
            parts = answer_parts(
                Sources(request.scope.narrow(index), self._allowed), answer, request
            )
            return self._worded(parts, request, LOOKUP).replace(answer=answer)

        return self._repository.consult(work, _counts_lines)

    def _code(
        self,
        request: BriefRequest,
        given: Arguments | None,
        look: FirstLook,
        git: GitBrief,
        memories: Memories | None,
    ) -> Brief:
        if git.views and look.git >= _SURELY_GIT and not self._reader.insists:
            return Brief(reason=GIT_FIRST)

        def work(index: Index) -> Brief:
            return self._map(request.scope.narrow(index), request, given, look, git, memories)

        try:
            return self._repository.consult(work, _counts_lines)
        except IndexNotReadyError:
            if not git.views:
                raise
            return Brief(reason=GIT_FIRST)

    def _map(
        self,
        index: Index,
        request: BriefRequest,
        given: Arguments | None,
        look: FirstLook,
        git: GitBrief,
        memories: Memories | None,
    ) -> Brief:
        from qc.briefs.code.decision import chance_of_use, least_chance
        from qc.briefs.code.files import asks_only_for_hidden_files, ranking_of
        from qc.briefs.code.mentions import texts_in
        from qc.briefs.code.model import BriefModel

        model, reader = BriefModel.shipped(), self._reader
        ranking = ranking_of(index, request, memories or Memories.load(index.root), given=given)
        if asks_only_for_hidden_files(index, ranking):
            return Brief(reason=HIDDEN)
        if reader.is_subagent:
            ranking = ranking._replace(asks=True)  # It was sent to find something out.
        chance, sources = chance_of_use(ranking, look, model.speak), Sources(index, self._allowed)
        is_likely = chance >= least_chance(ranking, look)
        parts = list(texts_in(sources, ranking.prompt, request))
        is_quoted = any(any(part.lines.values()) for part in parts)
        if is_likely or reader.insists:
            from qc.briefs.code.mapping import map_parts

            parts += map_parts(
                sources, ranking, model.symbols, 1.0 if reader.insists else chance, self._soon
            )
        elif not is_quoted:
            return Brief(reason=UNLIKELY, chance=chance)
        reason = QUOTED if is_quoted else LIKELY if is_likely else ASKED_FOR
        return self._worded(parts, ranking.request, reason, git.text).replace(chance=chance)

    def _worded(
        self, parts: Sequence[Part], request: BriefRequest, reason: str, before: str = ""
    ) -> Brief:
        """Words the parts. If they are too large, each is kept in turn if it still fits."""
        from qc.briefs.code.layout import as_data, word_parts

        root, folders = self._repository.root, self._reader.folders
        where = f" under {root}" if folders and folders[-1] != root else ""
        where += subfolder_caveat(root)

        def fits(text: str) -> bool:
            return self._excess(f"{before}\n\n{text}" if before else text) <= 1

        if not fits(text := word_parts(parts, request, where)):
            candidates, parts = parts, []
            for part in candidates:
                if fits(longer := word_parts([*parts, part], request, where)):
                    parts, text = [*parts, part], longer
                elif reason == LOOKUP and not parts:  # Hits would mislead without their reason.
                    break
        if not parts:
            return Brief(reason=NO_ROOM)
        return as_data(parts, request).replace(text=text, reason=reason)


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
