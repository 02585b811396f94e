from datetime import datetime

import pytest

from qc.base.errors import InputError
from qc.cli.dates import parse_time

TUESDAY = datetime(2026, 3, 31, 15, 30)
PERIODS = {
    "today": ("2026-03-31", "2026-04-01"),
    "Yesterday": ("2026-03-30", "2026-03-31"),
    "last week": ("2026-03-24", "2026-03-25"),
    "last-week": ("2026-03-24", "2026-03-25"),
    "the past 2 weeks": ("2026-03-17", "2026-03-18"),
    "2.weeks.ago": ("2026-03-17", "2026-03-18"),
    "three days ago": ("2026-03-28", "2026-03-29"),
    "10d": ("2026-03-21", "2026-03-22"),
    "last month": ("2026-02-28", "2026-03-01"),
    "a year ago": ("2025-03-31", "2025-04-01"),
    "this week": ("2026-03-30", "2026-04-01"),
    "this month": ("2026-03-01", "2026-04-01"),
    "friday": ("2026-03-27", "2026-03-28"),
    "tuesday": ("2026-03-31", "2026-04-01"),
    "last tuesday": ("2026-03-24", "2026-03-25"),
    "2 hours ago": ("2026-03-31 13:30", "2026-03-31 13:30"),
    "2026-01-05": ("2026-01-05", "2026-01-06"),
    "2026-01-05T08:00": ("2026-01-05 08:00", "2026-01-05 08:00"),
}


@pytest.mark.parametrize("text", PERIODS)
def test_since_starts_a_day_and_until_ends_it(text):
    found = [parse_time(text, end_of_day=end, now=TUESDAY) for end in (False, True)]
    assert found == [datetime.fromisoformat(it).timestamp() for it in PERIODS[text]]


@pytest.mark.parametrize("text", ["week", "next week", "3m", "999999 years ago", "last"])
def test_other_words_are_refused(text):
    with pytest.raises(InputError, match="last week"):
        parse_time(text)
