"""Takes values from a record in which any field may be missing or of the wrong type."""

from __future__ import annotations

import hashlib
from datetime import UTC, datetime

from qc.agents.lines import Record
from qc.base.project import posix_path
from qc.safety.secrets.redaction import storable

MAX_NAME_CHARS = 4096
MAX_MODEL_CHARS = 100
MAX_COUNT = 10**9
# The last second of the year 9998: any later time could not be printed as a date everywhere.
MAX_TIME = 253_370_764_799.0


def as_text(value: object) -> str:
    return value if type(value) is str else ""


def as_name(value: object) -> str:
    """Reads an id, a path or a tool's name."""
    return storable(value[:MAX_NAME_CHARS]) if type(value) is str else ""


def as_model(value: object) -> str:
    return storable(value[:MAX_MODEL_CHARS]) if type(value) is str else ""


def as_folder(value: object) -> str:
    folder = posix_path(as_name(value))
    return folder.rstrip("/") or folder[:1]


def as_record(value: object) -> Record:
    return value if type(value) is dict else {}


def as_records(value: object) -> list[Record]:
    return [item for item in value if type(item) is dict] if type(value) is list else []


def as_count(value: object) -> int:
    """Reads a count, also as another program may have saved it: `300.0` or `"300"`."""
    if type(value) is int:
        return value if 0 <= value <= MAX_COUNT else 0
    try:
        return as_count(int(value)) if isinstance(value, float | str) else 0
    except (ValueError, OverflowError):
        return 0


def as_time(value: object) -> float | None:
    """Reads a time in ISO 8601, or in seconds or milliseconds since the epoch."""
    if type(value) is int or type(value) is float:
        if not 0 <= value <= MAX_TIME * 1000:
            return None
        return value / 1000 if value > MAX_TIME else float(value)
    try:
        moment = datetime.fromisoformat(as_text(value))
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None
    return seconds if 0 <= seconds <= MAX_TIME else None


def joined_text(content: object) -> str:
    """Returns the text of a message's content, which is a string or a list of blocks."""
    if type(content) is str:
        return content
    return "\n".join(text for block in as_records(content) if (text := as_text(block.get("text"))))


def made_id(*parts: str) -> str:
    """Hashes `parts` into an id for a record that has none, so that every copy gets the same."""
    return hashlib.sha256("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()[:32]
