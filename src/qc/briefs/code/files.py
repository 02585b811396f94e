"""Asks the leads' ranker for the files that a brief may draw on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from qc.agents.shown_lines import WHOLE_FILE
from qc.answers.leads.memories import Memories
from qc.answers.leads.pairs import WordPair
from qc.answers.leads.ranking import LeadModel, RankedFile, rank_files
from qc.answers.question.arguments import Arguments, parse_arguments
from qc.answers.retrieve.named import all_named, relative_to_root
from qc.answers.retrieve.query import Query
from qc.briefs.code.prompt import Prompt
from qc.briefs.request import BriefRequest
from qc.index.view import Index

# How many files are mapped. Only among the first few may one be no news to the session.
MOST_FILES, _REVISITED = 12, 2


class FileRanking(NamedTuple):
    """Holds the files that a prompt may need and be shown, best first. `asks` marks a question."""

    request: BriefRequest
    prompt: Prompt
    query: Query
    asks: bool
    ranked: list[RankedFile]
    pairs: Sequence[WordPair]

    @property
    def unseen(self) -> list[RankedFile]:
        """Lists the files that are new to the session. They decide if a map is sent."""
        return [it for it in self.ranked if self.is_new(it)]

    @property
    def to_show(self) -> list[RankedFile]:
        """Adds to the unseen files the very best that were read in part, or have changed."""
        first = (it for it in self.ranked[:_REVISITED] if not self.request.holds_whole(it.path))
        return [*first, *filter(self.is_new, self.ranked[_REVISITED:])]

    def is_new(self, file: RankedFile) -> bool:
        return not (file.feature("seen") or self.request.has_read_whole(file.path))


def ranking_of(
    index: Index,
    request: BriefRequest,
    memories: Memories,
    model: LeadModel | None = None,
    given: Arguments | None = None,
) -> FileRanking:
    """Ranks the files for a request, whose topic may be `given` already parsed."""
    arguments = given or parse_arguments(request.topic)
    if arguments.attached and not request.is_command:
        # The client sends such a file with the prompt.
        whole = {index.path(it): (WHOLE_FILE,) for it in all_named(index, arguments.attached)}
        request = request._replace(held={**request.held, **whole}, told={**request.told, **whole})
    session = request.context, request.seen, request.folder
    found = rank_files(index, arguments, memories, *session, model, allowed=request.allowed)
    prompt = Prompt(found.query.arguments)
    return FileRanking(request, prompt, found.query, found.asks, found.files, found.pairs)


def asks_only_for_hidden_files(index: Index, ranking: FileRanking) -> bool:
    """Says whether a prompt's whole subject is files that are denied, secret or not indexed."""
    given, allowed = ranking.query.arguments, ranking.request.allowed
    if not given.paths or given.subject or given.symbols or given.quotes:
        return False
    paths = (relative_to_root(index.root, path) for path in given.paths)
    return all(not allowed(path) or path in index.skipped() for path in paths)
