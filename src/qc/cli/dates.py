"""Parses the dates that `--since` and `--until` take."""

from __future__ import annotations

import calendar
import re
from datetime import date, datetime, time, timedelta

from qc.base.errors import InputError

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {word: at for at, word in enumerate(_NUMBERS.split(), 1)} | {"a": 1, "an": 1}
_SPAN = re.compile(
    rf"""(?:(?:the\ )?(?P<last>last|past)\ )?
    (?:(?P<digits>\d{{1,6}})\ ?|(?P<word>{"|".join(_COUNTS)})\ )?
    (?P<unit>min(?:ute)?|h(?:our)?|d(?:ay)?|w(?:eek)?|mo(?:nth)?|y(?:ear)?)s?(?:\ ago)?""",
    re.VERBOSE,
)


def _months_before(day: date, months: int) -> date:
    year, month = divmod(12 * day.year + day.month - 1 - months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _in_words(words: str, now: datetime, end_of_day: bool) -> date | None:
    """Reads "yesterday" or "3 weeks ago" as a day, and "2 hours ago" as a `datetime`."""
    today = now.date()
    starts = {
        "today": today,
        "this week": today - timedelta(today.weekday()),
        "this month": today.replace(day=1),
        "this year": today.replace(month=1, day=1),
    }
    if words in starts:
        return today if end_of_day else starts[words]
    if words in ("now", "yesterday"):
        return now if words == "now" else today - timedelta(1)
    if (name := words.removeprefix("last ")) in _WEEKDAYS:
        days = (today.weekday() - _WEEKDAYS.index(name)) % 7
        return today - timedelta(days or 7 * (name != words))
    span = _SPAN.fullmatch(words)
    if not span or not (span["last"] or span["digits"] or span["word"]):
        return None
    count, unit = int(span["digits"] or _COUNTS.get(span["word"], 1)), span["unit"]
    if unit.startswith(("min", "h")):
        return datetime.fromtimestamp(now.timestamp() - count * (3600 if unit[0] == "h" else 60))
    if unit.startswith(("d", "w")):
        return today - timedelta(count * (7 if unit[0] == "w" else 1))
    return _months_before(today, count * (12 if unit[0] == "y" else 1))


def _in_digits(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return datetime.fromisoformat(text)


def parse_time(
    text: str | None, *, end_of_day: bool = False, now: datetime | None = None
) -> float | None:
    """Parses a date or a time, local unless it says otherwise.

    "Last week" is the day a week ago, as it is for git.
    """
    if text is None:
        return None
    words = " ".join(re.split(r"[\s._-]+", text.strip().lower()))
    try:
        when = _in_words(words, now or datetime.now(), end_of_day) or _in_digits(text)
        if not isinstance(when, datetime):
            when = datetime.combine(when + timedelta(days=end_of_day), time())
        return when.timestamp()
    except (ValueError, OverflowError):
        hint = 'write it like 2026-03-31, "yesterday", "last week" or "3 days ago"'
        raise InputError(f"{text!r} is not a date; {hint}") from None
