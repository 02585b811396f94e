"""qc, a query compiler: answers questions about a repository without a model."""

from __future__ import annotations

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc import fanout as fanout
    from qc import harness as harness
    from qc import kernels as kernels
    from qc.answer import Answer as Answer
    from qc.answer import Hit as Hit
    from qc.base.errors import QcError as QcError
    from qc.compiler import Compiler as Compiler
    from qc.compiler import ask as ask
    from qc.mining import mine as mine
    from qc.shell import classify as classify
    from qc.unix.dispatcher import dispatch as dispatch

# Loaded on first use, so that `import qc` costs nothing on the path of `ask` and the hook.
_HOMES = {
    "Answer": "qc.answer",
    "Compiler": "qc.compiler",
    "Hit": "qc.answer",
    "QcError": "qc.base.errors",
    "ask": "qc.compiler",
    "classify": "qc.shell",
    "dispatch": "qc.unix.dispatcher",
    "mine": "qc.mining",
}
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
