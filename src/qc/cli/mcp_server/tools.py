"""Carries out the tools. Whatever they return has passed the Read rules and has secrets masked.

Each takes the `folder` of the repository in which the agent began.
"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from qc.agents.read_rules import ReadRules
from qc.answers.converge.options import Options, read_globs
from qc.answers.converge.question import parse_question
from qc.answers.records import Hit
from qc.answers.repository import Repository
from qc.base.display import printable
from qc.base.records import Record
from qc.base.settings import load_settings
from qc.index.place import Place
from qc.safety.secrets.redaction import mask

if TYPE_CHECKING:
    from qc.history.search import Mention

MAX_HITS = 100
MAX_CODE_CHARACTERS = 20_000
MAX_FILES_PER_MENTION = 10
PROMPT_CHARACTERS = 200


def _described(hit: Hit) -> dict[str, Any]:
    place = {
        "path": printable(hit.path),
        "line": hit.line,
        "text": printable(hit.text),
        "probability": round(hit.probability, 3),
    }
    symbol = hit.symbol and printable(hit.symbol)
    known = {"symbol": symbol, "kind": hit.kind, "start": hit.start, "end": hit.end}
    known |= {"column": hit.column, "note": hit.note and printable(hit.note)}
    if not hit.certain:
        place["certain"] = False
    return place | {name: value for name, value in known.items() if value}


def _places(hits: Sequence[Hit]) -> tuple[list[dict[str, Any]], list[str]]:
    """Returns the hits that fit, each symbol's code with the first of them, and what was cut."""
    places, room, given = [], MAX_CODE_CHARACTERS, set()
    for hit in hits[:MAX_HITS]:
        places.append(_described(hit))
        if hit.code and room >= 0 and (hit.path, hit.start, hit.end) not in given:
            given.add((hit.path, hit.start, hit.end))
            code = "\n".join(map(printable, hit.code.split("\n")))
            places[-1]["code"] = code if len(code) <= room else code[:room].rpartition("\n")[0]
            room -= len(code)
    cut = [f"hits past {MAX_HITS} of {len(hits)}"] * (len(hits) > MAX_HITS)
    return places, cut + [f"code past {MAX_CODE_CHARACTERS:,} characters"] * (room < 0)


def _texts(record: Record) -> dict[str, str]:
    return {name: printable(text) for name, text in record.as_dict().items()}


def ask(
    repository: Repository,
    intent: str,
    limit: int,
    context: str,
    path: list[str],
    folder: str = "",
    **flags: bool,
) -> dict[str, Any]:
    place = Place(repository.root, folder)
    globs = read_globs(path, place)
    options = Options(flags["code"], flags["all"], globs, flags["no_tests"], place=place)
    question = parse_question(intent, limit, context or None, options=options)
    answer = repository.answer_for_model(question, load_settings().threshold)
    places, cut = _places(answer.hits)
    lists = {"commits": answer.commits, "conversations": answer.conversations}
    return {
        "status": answer.status,
        "absent": answer.absent,
        "reason": printable(answer.reason),
        "confidence": round(answer.confidence, 3),
        "root": printable(place.here),
        "hits": places,
        "total": answer.total,
        **{name: list(map(_texts, each)) for name, each in lists.items() if each},
        **({"cut": " and ".join(cut)} if cut else {}),
    }


def brief(repository: Repository, prompt: str, budget: int, context: str, folder: str = "") -> str:
    from qc.briefs.compose import requested_brief

    text = requested_brief(repository, prompt, context or None, budget, folder=folder).text
    return text or "qc found nothing that bears on this."


def _mention(mention: Mention, files: list[str]) -> dict[str, Any]:
    return {
        "time": datetime.fromtimestamp(mention.pair.time, UTC).isoformat(timespec="seconds"),
        "source": mention.source,
        "text": printable(mask(mention.text)),
        "prompt": printable(mask(" ".join(mention.pair.intent.split()))[:PROMPT_CHARACTERS]),
        "files": [*map(printable, files[:MAX_FILES_PER_MENTION])],
        "resume": printable(mention.resume),
    }


def _shown_files(mention: Mention, rules: ReadRules) -> list[str] | None:
    """Returns a mention's files that may be named, or None if its own text would name another."""
    calls = (*mention.pair.calls, *mention.pair.delegated)
    hidden = {it for call in calls for it in (*call.reads, *call.edits) if not rules.allow(it)}
    said = f"{mention.text} {mention.pair.intent[: 2 * PROMPT_CHARACTERS]}"
    if any(path.rpartition("/")[2] in said or mention.text.strip("…") in path for path in hidden):
        return None
    return [path for path in mention.pair.files if path not in hidden]


def search_history(
    repository: Repository, words: str, limit: int, folder: str = ""
) -> dict[str, Any]:
    from qc.history.search import search_history as search

    rules, shown = repository.read_rules([Place(repository.root, folder).here]), []
    for mention in search(words, repository.root, limit=limit):
        if (files := _shown_files(mention, rules)) is not None:
            shown.append(_mention(mention, files))
    return {"mentions": shown}
