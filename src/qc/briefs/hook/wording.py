"""Words an answer that is shown to the person in the model's place."""

from __future__ import annotations

from qc.answers.records import Answer, Hit
from qc.base.display import printable

MAX_FILES, MAX_LINES, MAX_LISTING_BYTES = 5, 12, 4000
# Below this, a file is not worth its line beside an answer.
_RUNNER_UP = 0.05


def _line(hit: Hit) -> str:
    place = f"{hit.path}:{hit.line}" if hit.line else hit.path
    return printable(f"{place}: {hit.text}" if hit.text else place) + printable(hit.remark)


def _listed(answer: Answer) -> list[Hit]:
    hits = [hit for hit in answer.hits if hit.line and hit.probability >= _RUNNER_UP]
    hits = hits or list(answer.hits[:1])
    files = [*dict.fromkeys(hit.path for hit in hits)][:MAX_FILES]
    listed, room = list[Hit](), MAX_LISTING_BYTES
    for hit in [hit for hit in hits if hit.path in files][:MAX_LINES]:
        if (room := room - len(_line(hit).encode()) - 1) < 0 and listed:
            break
        listed.append(hit)
    return listed


def word_answer(answer: Answer) -> str:
    """Words what `Repository.answer_for_model` gave, with all that its reason qualifies."""
    listed = _listed(answer)
    files = {hit.path for hit in listed}
    extent = f"Confidence {min(answer.confidence, 0.99):.0%}."
    if answer.total > len(files):
        extent = f"The best {len(files)} of {answer.total:,} matching files. {extent}"
    if (more := sum(hit.path in files for hit in answer.hits) - len(listed)) > 0:
        extent += f" Further matching lines in those listed: at least {more}."
    for note in answer.reason.split("; ")[1:]:
        extent += f" Note: {printable(note)}."
    opening = "qc answered this without the model:"
    again = "Send the same prompt again to pass it to the model."
    return "\n".join((opening, *map(_line, listed), extent, again))
