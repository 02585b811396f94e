"""Cuts a long line down to what a hit shows of it."""

MAX_SHOWN_CHARACTERS = 200


def excerpt(line: bytes, start: int) -> str:
    """Gives what is shown of a line from the byte `start`, with "…" at each end that was cut."""
    text = line[start : start + 4 * MAX_SHOWN_CHARACTERS + 4].decode(errors="ignore")
    is_cut = len(text) > MAX_SHOWN_CHARACTERS
    return "…" * bool(start) + text[:MAX_SHOWN_CHARACTERS] + "…" * is_cut
