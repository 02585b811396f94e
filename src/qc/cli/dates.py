"""Parses the dates that `--since` and `--until` take."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta

from qc.base.errors import InputError


def parse_time(text: str | None, *, end_of_day: bool = False) -> float | None:
    """Parses a date or a time, local unless it says otherwise."""
    if text is None:
        return None
    try:
        try:
            day = date.fromisoformat(text) + timedelta(days=end_of_day)
        except ValueError:
            return datetime.fromisoformat(text).timestamp()
        return datetime.combine(day, time()).timestamp()
    except (ValueError, OverflowError):
        raise InputError(f"{text!r} is not a date; write it like 2026-03-31") from None
