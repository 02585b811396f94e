"""Thin Cython over plain C. Only `qc.kernels` and `qc.fanout` import it."""

from qc.base.errors import QcError

_MODULES = ("index", "network", "numeric", "sparse", "spawn", "tree")


def __getattr__(name: str) -> object:
    """The first `from qc._ext import NAME` comes here, so that a failure can name its remedy."""
    if name not in _MODULES:
        raise AttributeError(f"module 'qc._ext' has no attribute {name!r}")
    try:
        return __import__(f"qc._ext.{name}", fromlist=["_"])
    except ImportError as error:
        remedy = "reinstall query-compiler, or set QC_BACKEND=python"
        raise QcError(f"the native back end is unavailable ({error}); {remedy}") from None
