"""Words an answer that is shown to the person in the model's place."""

from __future__ import annotations

from collections.abc import Callable

from qc.answers.records import Answer, Hit, note_on_omitted_lines
from qc.base.display import printable
from qc.safety.secrets.redaction import mask

MAX_FILES, MAX_LINES, MAX_LISTING_BYTES = 5, 12, 4000
# Below this, a file is not worth its line beside an answer.
_RUNNER_UP = 0.05


def _line(hit: Hit) -> str:
    place = f"{hit.path}:{hit.line}: {mask(hit.text, hit.path)}" if hit.line else hit.path
    return printable(place)


def _listed(answer: Answer, allowed: Callable[[str], bool]) -> list[Hit]:
    hits = [hit for hit in answer.hits if hit.line and hit.probability >= _RUNNER_UP]
    hits = [hit for hit in hits or answer.hits[:1] if allowed(hit.path)]
    files = [*dict.fromkeys(hit.path for hit in hits)][:MAX_FILES]
    listed, room = list[Hit](), MAX_LISTING_BYTES
    for hit in [hit for hit in hits if hit.path in files][:MAX_LINES]:
        if (room := room - len(_line(hit).encode()) - 1) < 0 and listed:
            break
        listed.append(hit)
    return listed


def word_answer(answer: Answer, allowed: Callable[[str], bool], root: str, folder: str) -> str:
    """Words an answer about the tree at `root`, for a person who works in `folder`."""
    listed = _listed(answer, allowed)
    files = {hit.path for hit in listed}
    extent = f"Confidence {min(answer.confidence, 0.99):.0%}."
    if answer.total > len(files):
        extent = f"The best {len(files)} of {answer.total:,} matching files. {extent}"
    if (more := sum(hit.path in files for hit in answer.hits) - len(listed)) > 0:
        extent += f" Further matching lines in those listed: at least {more}."
    elif note := note_on_omitted_lines(tuple(listed)):
        extent += f" {note.capitalize()}."
    where = "" if root == folder else f" under {printable(root)}"
    opening = f"qc answered this without the model{where}:"
    again = "Send the same prompt again to pass it to the model."
    return "\n".join((opening, *map(_line, listed), extent, again))
