"""Stops an operator that reads many files once its inquiry's time is up."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic

from qc.answers.findings import Finding, Inquiry
from qc.answers.records import OUT_OF_TIME


class _OutOfTimeError(Exception):
    pass


def check_deadline(inquiry: Inquiry) -> None:
    """Leaves `in_time` if the time is up. What was read by then might be the wrong half."""
    if monotonic() >= inquiry.deadline:
        raise _OutOfTimeError


def in_time(find: Callable[[], Finding | None]) -> Finding | None:
    try:
        return find()
    except _OutOfTimeError:
        return Finding((), 0.0, OUT_OF_TIME)
