"""Serves qc over MCP: one read-only tool, which sees one tree."""

from __future__ import annotations

import contextlib
import threading
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from qc.answer import CONVERGED, STALLED, Answer
from qc.base.errors import QcError
from qc.base.literals import Status
from qc.base.quoting import printable
from qc.base.settings import load_settings
from qc.base.version import QC_VERSION
from qc.converge.question import parse_question
from qc.repository import Repository

# With the longest lines, a result stays under Claude Code's limit of 25,000 tokens.
MAX_LIMIT = 50
MAX_HITS = 100

DESCRIPTION = (
    "Finds where something is in this project, in milliseconds: a definition, its callers, a file, "
    "a quoted text or error message, or a concept in plain words. Given a task instead of a "
    "question, it ranks the files most likely to be needed. The hits are the best, not all; "
    "ignored, generated and secret files are not searched."
)


class Place(BaseModel):
    path: str = Field(description="Relative to `root`")
    line: int | None = Field(description="From 1; null when the whole file is meant")
    text: str = Field(description="That line as it is on disk now")
    probability: float = Field(description="The chance that this file is the one needed")


class Result(BaseModel):
    status: Status = Field(
        description="Only `converged` is an answer; otherwise the hits are leads"
    )
    reason: str
    confidence: float = Field(description="The chance that the first hit's file answers it")
    root: str
    hits: list[Place] = Field(description="Best first")
    total: int = Field(description="How many files matched, before `limit` cut the list")


def _result(answer: Answer, repository: Repository) -> Result:
    rules, root = repository.read_rules(), repository.root
    hits = [hit for hit in answer.hits if rules.allow(hit.path)][:MAX_HITS]
    if answer.hits and not rules.allow(answer.hits[0].path):
        status = STALLED if answer.status == CONVERGED else answer.status
        reason = "the likeliest file is withheld by a Read rule"
        answer = answer.replace(status=status, reason=reason, confidence=0.0)
    places = [
        Place(
            path=printable(hit.path),
            line=hit.line,
            text=printable(hit.text),
            probability=round(hit.probability, 3),
        )
        for hit in hits
    ]
    shown = {"reason": printable(answer.reason), "confidence": round(answer.confidence, 3)}
    return Result.model_validate(
        answer.as_dict() | shown | {"root": printable(root), "hits": places}
    )


def _warm(repository: Repository) -> None:
    # Whatever is wrong, the first call will say.
    with contextlib.suppress(QcError, OSError):
        repository.warm()


def make_server(repo: str) -> MCPServer:
    repository = Repository(repo)
    server = MCPServer("qc", version=QC_VERSION, log_level="WARNING")
    harmless = ToolAnnotations(
        read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
    )

    @server.tool(description=DESCRIPTION, annotations=harmless)
    def ask(
        intent: Annotated[str, Field(description='Such as "where is the retry policy defined"')],
        limit: Annotated[int, Field(description="The most files", ge=1, le=MAX_LIMIT)] = 10,
        context: Annotated[str, Field(description="The turn that the intent refers to")] = "",
    ) -> Result:
        try:
            question = parse_question(intent, limit, context or None)
            return _result(repository.answer(question, load_settings().threshold), repository)
        except (QcError, OSError) as error:
            raise ToolError(printable(str(error))) from error

    threading.Thread(target=_warm, args=(repository,), daemon=True).start()
    return server
