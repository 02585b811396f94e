"""Tells a person's words from the text that an agent's client puts in the same place.

A leading `<` proves nothing, since people paste HTML: only the envelopes, which are the tags and
openings that each client is known to use, count as the client's.
"""

from __future__ import annotations

import re

from qc.agents.registry import CLIENTS

# What qc hands to a model on a miss starts with this, so that it is neither answered nor mined.
FALLBACK_PREFIX = "[qc fallback]"
# What qc's hook sends starts with one of these.
BRIEF_OPENINGS = (
    "qc, a local code index", "$ git ", "(This is not complete. It lacks git",
    "(Paths are from the checkout's top",
)  # fmt: skip


def _of_all_clients(field: str) -> tuple[str, ...]:
    """Gathers every client's envelopes, since a hook is not told which client is calling it."""
    return tuple(text for client in CLIENTS.values() for text in getattr(client.envelopes, field))


_WRAPPERS = _of_all_clients("wrappers")
_PASTE_TAG = r"</?pasted_content(?: [^<>]{0,200})?>"
_PREAMBLES = _of_all_clients("preambles")
_REQUEST_HEADINGS = _of_all_clients("request_headings")
_NEW_WORK = (FALLBACK_PREFIX, *_of_all_clients("new_work"))
_NOTICES = _of_all_clients("notices")
_WHOLE_NOTICES = ("", *_of_all_clients("whole_notices"))


def _without_wrappers(text: str) -> str:
    """Drops each `<wrapper ...>...</wrapper>`.

    One that opens the text and is never closed takes the rest.
    """
    for tag in _WRAPPERS:
        if f"<{tag}" not in text:
            continue
        opening, closing = re.compile(rf"<{tag}(?:\s[^<>]{{0,1000}})?>"), f"</{tag}>"
        kept, position = [], 0
        while (found := opening.search(text, position)) and (
            end := text.find(closing, found.end())
        ) >= 0:
            kept.append(text[position : found.start()])
            position = end + len(closing)
        text = ("".join(kept) + text[position:]).strip()
        if opening.match(text):
            return ""
    return text


def _unwrapped(text: str) -> str:
    whole = text.strip()
    text = _without_wrappers(whole) if "<" in whole else whole
    if text.startswith(_PREAMBLES) or (text != whole and text.startswith(_REQUEST_HEADINGS)):
        for heading in _REQUEST_HEADINGS:
            if heading in text:
                return text.partition(heading)[2].strip()
        return ""
    return text


def human_text(text: str) -> str | None:
    """Returns what the person typed, without wrappers; None when a machine wrote the turn."""
    text = _unwrapped(text)
    if text in _WHOLE_NOTICES or text.startswith(_NEW_WORK) or text.startswith(_NOTICES):
        return None
    # What was pasted is the person's, whatever it looks like, so its tags go last.
    return (re.sub(_PASTE_TAG, "", text).strip() or None) if "pasted_content" in text else text


def starts_machine_turn(text: str) -> bool:
    """Says whether this is machine text that ends the work on the prompt before it."""
    return _unwrapped(text).startswith(_NEW_WORK)


def is_unexpanded_command(text: str) -> bool:
    """Recognises a slash command as it is typed. A path has a second slash."""
    first = "".join(text.split(maxsplit=1)[:1])
    return first.startswith("/") and first.count("/") == 1
