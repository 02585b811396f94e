"""Words an answer: for the person, in the model's place, or as lines of a brief."""

from __future__ import annotations

from qc.answers.records import Answer, Hit
from qc.base.display import printable

OPENING = "qc, a local code index, has just searched the project"
SEARCHED = "Whole words, in this case, in the text files that git does not ignore"
CONVERSATION_OPENING = "In a conversation"
MAX_FILES, MAX_LINES, MAX_LISTING_BYTES = 5, 12, 4000
_MOST_COMMITS, _MOST_CONVERSATIONS, _MAX_CHARACTERS = 10, 5, 200
# Below this, a file is not worth its line beside an answer.
_RUNNER_UP = 0.05


def hit_line(hit: Hit) -> str:
    place = f"{hit.path}:{hit.line}" if hit.line else hit.path
    return printable(f"{place}: {hit.text}" if hit.text else place) + printable(hit.remark)


def _short(text: str) -> str:
    from qc.safety.secrets.redaction import mask  # Most prompts get no answer, and need none.

    text = " ".join(mask(text).split())
    return text if len(text) <= _MAX_CHARACTERS else f"{text[:_MAX_CHARACTERS]}…"


def history_lines(answer: Answer) -> list[str]:
    """Lists an answer's commits and past conversations."""
    commits = (
        f"Commit {it.hash[:12]}, {it.date[:10]}, {_short(it.author)}: {_short(it.subject)}"
        for it in answer.commits[:_MOST_COMMITS]
    )
    conversations = (
        f"{CONVERSATION_OPENING} of {it.date[:10]}: {_short(it.text)} ({it.resume})"
        for it in answer.conversations[:_MOST_CONVERSATIONS]
    )
    return [printable(line) for line in (*commits, *conversations)]


def _listed(answer: Answer) -> list[Hit]:
    hits = [hit for hit in answer.hits if hit.line and hit.probability >= _RUNNER_UP]
    hits = hits or list(answer.hits[:1])
    files = [*dict.fromkeys(hit.path for hit in hits)][:MAX_FILES]
    listed, room = list[Hit](), MAX_LISTING_BYTES
    for hit in [hit for hit in hits if hit.path in files][:MAX_LINES]:
        if (room := room - len(hit_line(hit).encode()) - 1) < 0 and listed:
            break
        listed.append(hit)
    return listed


def word_answer(answer: Answer) -> str:
    """Words for the person what `Repository.answer_for_model` gave."""
    listed = _listed(answer)
    files = {hit.path for hit in listed}
    extent = f"Confidence {min(answer.confidence, 0.99):.0%}."
    if answer.total > len(files) > 0:
        extent = f"The best {len(files)} of {answer.total:,} matching files. {extent}"
    if (more := sum(hit.path in files for hit in answer.hits) - len(listed)) > 0:
        extent += f" Further matching lines in those listed: at least {more}."
    opening = printable(f"qc answered this without the model: {answer.reason}")
    again = "Send the same prompt again to pass it to the model."
    return "\n".join((opening, *history_lines(answer), *map(hit_line, listed), extent, again))
