"""Logs qc's decisions through `logging`, without paying for its import when nobody listens."""

import sys


def debug(module: str, message: str, *values: object) -> None:
    """Logs to the logger of `module`. A program that has not imported `logging` has no handler."""
    if logging := sys.modules.get("logging"):
        logging.getLogger(module).debug(message, *values, stacklevel=2)
