"""qc, a query compiler: answers questions about a repository without a model.

`Compiler` answers an intent with an `Answer`, which holds `Hit`s and the `Step`s that found them.
It also makes a `Brief`: the `Excerpt`s of code, or git's views, that a model would fetch first.
`mine` learns from coding agents' logs, `search_history` searches them, and `harness` scores what
was learned.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from qc.base.version import QC_VERSION

__version__ = QC_VERSION

if TYPE_CHECKING:
    from qc import fanout as fanout
    from qc import harness as harness
    from qc import kernels as kernels
    from qc.agents.protocol import LoggedPrompt as LoggedPrompt
    from qc.agents.protocol import LogReader as LogReader
    from qc.agents.records import Call as Call
    from qc.agents.records import ModelTurn as ModelTurn
    from qc.agents.records import Pair as Pair
    from qc.answers.records import Answer as Answer
    from qc.answers.records import Commit as Commit
    from qc.answers.records import Conversation as Conversation
    from qc.answers.records import Hit as Hit
    from qc.answers.records import Step as Step
    from qc.answers.records import TriedPlan as TriedPlan
    from qc.answers.unix.dispatcher import Attempt as Attempt
    from qc.answers.unix.dispatcher import Dispatch as Dispatch
    from qc.answers.unix.dispatcher import dispatch as dispatch
    from qc.base.english.context import Context as Context
    from qc.base.errors import InputError as InputError
    from qc.base.errors import QcError as QcError
    from qc.base.literals import Effect as Effect
    from qc.base.literals import Op as Op
    from qc.base.literals import Outcome as Outcome
    from qc.base.literals import Status as Status
    from qc.briefs.records import Brief as Brief
    from qc.briefs.records import BriefStep as BriefStep
    from qc.briefs.records import CodeMap as CodeMap
    from qc.briefs.records import Dependent as Dependent
    from qc.briefs.records import Excerpt as Excerpt
    from qc.briefs.records import MappedFile as MappedFile
    from qc.briefs.records import Occurrences as Occurrences
    from qc.briefs.records import Span as Span
    from qc.compiler import Compiler as Compiler
    from qc.compiler import ask as ask
    from qc.fanout import Result as Result
    from qc.harness.metrics import Score as Score
    from qc.history.mine import mine as mine
    from qc.history.miner.report import MiningReport as MiningReport
    from qc.history.search import Mention as Mention
    from qc.history.search import search_history as search_history
    from qc.kernels.backend import Backend as Backend
    from qc.safety.shell import Classification as Classification
    from qc.safety.shell import classify as classify

# Loaded on first use, so that `import qc` costs nothing on the path of `ask` and the hook.
_EXPORTS = {
    "agents.protocol": "LoggedPrompt LogReader",
    "agents.records": "Call ModelTurn Pair",
    "answers.records": "Answer Commit Conversation Hit Step TriedPlan",
    "answers.unix.dispatcher": "Attempt Dispatch dispatch",
    "base.english.context": "Context",
    "base.errors": "InputError QcError",
    "base.literals": "Effect Op Outcome Status",
    "briefs.records": "Brief BriefStep CodeMap Dependent Excerpt MappedFile Occurrences Span",
    "compiler": "Compiler ask",
    "fanout": "Result",
    "harness.metrics": "Score",
    "history.mine": "mine",
    "history.miner.report": "MiningReport",
    "history.search": "Mention search_history",
    "kernels.backend": "Backend",
    "safety.shell": "Classification classify",
}
_HOMES = {name: f"qc.{module}" for module, names in _EXPORTS.items() for name in names.split()}
_SUBMODULES = ("fanout", "harness", "kernels")

__all__ = [*_HOMES, *_SUBMODULES]


def __getattr__(name: str) -> object:
    if name in _SUBMODULES:
        return __import__(f"qc.{name}", fromlist=["_"])
    if name in _HOMES:
        return getattr(__import__(_HOMES[name], fromlist=[name]), name)
    raise AttributeError(f"module 'qc' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
