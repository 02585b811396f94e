"""Hands an intent that qc could not settle to a model, with what qc did find."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Callable
from inspect import isawaitable, iscoroutine, iscoroutinefunction
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from qc.agents.envelopes import FALLBACK_PREFIX
from qc.answers.converge.question import Question
from qc.answers.records import CONVERGED, OUT_OF_TIME, STALLED, Answer, Hit
from qc.answers.repository import Repository
from qc.base.display import printable, shell_line
from qc.base.errors import InputError, QcError

if TYPE_CHECKING:
    from qc.answers.unix.workspace import Workspace

# Takes the hand-over text, and returns the model's reply.
Fallback = Callable[[str], str | None]
# Why qc did not settle a question, and what it did find.
Findings = tuple[str, str]

_NOT_ASYNC = (
    "the fallback is async, and `ask` cannot await it; give a plain function, or ask without one "
    "and await your model when the status is not `converged`"
)


class Miss(NamedTuple):
    """A question that did not converge, with all that it was asked under."""

    repository: Repository
    intent: str
    question: Question
    threshold: float
    workspace: Workspace | None

    def findings(self, answer: Answer, seconds: float) -> Findings:
        """Gives the reason and the brief that a model may see, within the question's own scope."""
        from qc.briefs.compose import requested_brief  # Only a miss needs it.

        repository, question, deadline = self.repository, self.question, monotonic() + seconds
        # The reason for a stall may name files and symbols that only the person may see.
        if answer.status == STALLED or self.workspace:
            answer = repository.answer_for_model(
                question, self.threshold, workspace=self.workspace, seconds=seconds
            )
        if self.workspace:  # A brief needs an index, and this engine must build none.
            places = [printable(_place(hit)) for hit in answer.hits]
            return answer.reason, "\n".join(["The likeliest files:", *places] if places else [])
        brief = requested_brief(
            repository,
            self.intent,
            question.context,
            threshold=self.threshold,
            folder=question.options.place.folder,
            scope=question.scope,
            deadline=deadline,
        )
        return answer.reason, brief.text


def _place(hit: Hit) -> str:
    return ":".join(str(part) for part in (hit.path, hit.line, hit.text) if part)


def handover(intent: str, answer: Answer, root: str, findings: Findings | None) -> str:
    """Words the hand-over. It has no `findings` if the time ran out before they were ready."""
    from qc.briefs.safety import defuse
    from qc.safety.secrets.redaction import mask

    reason, brief = findings or (OUT_OF_TIME, "")
    facts = [
        f"{FALLBACK_PREFIX} qc, a local code index, did not settle the request below.",
        f"Reason: {defuse(mask(reason))}",
        f"Repository: {root}",
        f"Likeliest operation: {answer.op or 'unknown'}",
    ]
    told = [*map(printable, facts), *(["", defuse(brief)] if brief else [])]
    return "\n".join([*told, "", "Request:", intent, ""])


def check_fallback(fallback: Fallback) -> None:
    if not callable(fallback):
        raise InputError(f"the fallback must be a function of one text, not {fallback!r}")
    if iscoroutinefunction(fallback):
        raise InputError(_NOT_ASYNC)


def fall_back(
    fallback: Fallback, intent: str, answer: Answer, root: str, find: Callable[[], Findings | None]
) -> Answer:
    """Hands over an intent that qc did not settle, unless it is itself a hand-over."""
    if answer.status == CONVERGED or answer.absent or intent.lstrip().startswith(FALLBACK_PREFIX):
        return answer
    findings = None if answer.reason == OUT_OF_TIME else find()
    reply = fallback(handover(intent, answer, root, findings))
    if isawaitable(reply):
        if iscoroutine(reply):
            reply.close()
        raise InputError(_NOT_ASYNC)
    return answer.replace(fallback="" if reply is None else str(reply))


def program(command: str, folder: str) -> Fallback:
    """Runs `command` in `folder`. It is split into words as a shell would, but none is used."""
    try:
        argv = shlex.split(command)
    except ValueError as error:
        raise InputError(f"cannot read the fallback command: {str(error).lower()}") from None
    if not argv:
        raise InputError('the fallback command is empty; give one, such as "claude -p"')

    def run(text: str) -> str:
        import subprocess

        # Found from here and not from `folder`, whose files may be a stranger's.
        if (path := shutil.which(os.path.expanduser(argv[0]))) is None:
            raise QcError(f"cannot run the fallback: there is no program {argv[0]!r}")
        try:
            done = subprocess.run(
                [os.path.abspath(path), *argv[1:]],
                input=text.encode("utf-8", "replace"),
                stdout=subprocess.PIPE,
                cwd=folder,
                env=os.environ | {"QC_DISABLE": "1"},
                check=False,
            )
        except OSError as error:
            raise QcError(f"cannot run the fallback {path}: {error.strerror}") from None
        reply, code = done.stdout.decode("utf-8", "replace"), done.returncode
        if code:
            ending = f"exited with {code}" if code > 0 else f"died of signal {-code}"
            raise QcError(f"the fallback {shell_line(argv)} {ending}\n{reply}".rstrip())
        return reply

    return run
