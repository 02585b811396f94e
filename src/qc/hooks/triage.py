"""Tells, before anything heavy is loaded, which prompts are not worth a search."""

from __future__ import annotations

from qc.clients.envelopes import human_text

MAX_PROMPT_CHARACTERS = 1_000_000

# A prompt of nothing but these steers the work in hand, and says nothing about any file.
_STEERING = frozenset(
    """yes yeah yep yup y n no nope ok okay k sure agreed approved lgtm thanks thank thx please pls
    great good nice cool perfect awesome fine sounds looks right done hi hello hey go ahead on
    continue proceed resume keep going stop wait try again do it that this them these all both the
    changes now and then just lets can you commit push""".split()  # noqa: SIM905
)
_MAX_STEERING_CHARACTERS = 80
_PUNCTUATION = str.maketrans(",.!?;:&+", " " * 8, "'’")


def _is_command(text: str) -> bool:
    """Recognises a slash command or a shell line, which the client handles. A path is neither."""
    first = text[:200].split()[0]
    return first[0] == "!" or (first[0] == "/" and "/" not in first[1:] and "." not in first)


def _only_steers(text: str) -> bool:
    if len(text) > _MAX_STEERING_CHARACTERS:
        return False
    words = text.lower().translate(_PUNCTUATION).split()
    return all(word in _STEERING or (len(word) < 3 and word.isdigit()) for word in words)


def triage(prompt: str) -> tuple[str, str]:
    """Returns the person's own words; or none, and why not."""
    if len(prompt) > MAX_PROMPT_CHARACTERS:
        return "", "too long a prompt"
    if (text := human_text(prompt)) is None:
        return "", "a machine's turn"
    if _is_command(text):
        return "", "a command to the client"
    if _only_steers(text):
        return "", "nothing to look for"
    return text, ""
