"""Words the hook's advice. For a model it is facts alone: an order can trip its defences."""

from __future__ import annotations

from qc.answer import Hit, note_on_omitted_lines
from qc.base.quoting import printable
from qc.hooks.advice import Advice
from qc.hooks.journal import LED, SHOWN

# Both clients move longer context to a file: Codex from about 10,000 bytes.
MAX_LISTING_BYTES = 4000

# The miner's redactor is too slow to import here. A test holds these to the cues of its rules.
SECRET_CUES = (
    "pass", "_pwd", "secret", "token", "credential", "key", "auth", "_pat", "bearer", "cookie",
    "://", "hooks", "sig=", "signature=", "code=", "jwt=", "identified by", "curl", "mysql",
    "mariadb", "login", "mongo", "redis-cli", "-stdin", "sudo -s", "zip ", "openssl ",
    "密", "パスワード", "비밀번호",
)  # fmt: skip
_IN_A_SIGNATURE = frozenset(" \t_.,:;&*<>()[]{}")
_MIN_RANDOM_CHARACTERS = 12


def _is_signature(line: str) -> bool:
    """Recognises a line of names and brackets only, with no place for a value."""
    line = line.replace("->", "").replace("::", "").rstrip(":")
    plain = all(c.isalpha() or c in _IN_A_SIGNATURE for c in line)
    return plain and ":" not in line.partition("(")[0] and "bearer " not in line.lower()


def _looks_random(word: str) -> bool:
    return len(word) >= _MIN_RANDOM_CHARACTERS and 3 * sum(map(str.islower, word)) < 2 * len(word)


def may_hold_secret(line: str) -> bool:
    """Errs far on the safe side, since a hit without its text still leads to the line."""
    lowered = line.lower()
    if any(cue in lowered for cue in SECRET_CUES) and not _is_signature(line):
        return True
    words = "".join(c if c.isascii() and c.isalnum() else " " for c in line).split()
    return any(map(_looks_random, words))


def _line(hit: Hit, outcome: str) -> str:
    if hit.line is None:
        return printable(hit.path)
    if outcome == LED or (outcome != SHOWN and may_hold_secret(hit.text)):
        return printable(f"{hit.path}:{hit.line}")
    return printable(f"{hit.path}:{hit.line}: {hit.text}")


def word(advice: Advice, root: str, folder: str) -> str:
    """Words the advice about the tree at `root`, for an agent that works in `folder`."""
    lines, room = list[str](), MAX_LISTING_BYTES
    for hit in advice.hits:
        line = _line(hit, advice.outcome)
        if (room := room - len(line.encode()) - 1) < 0 and lines:
            break
        lines.append(line)
    where = "" if root == folder else f" under {printable(root)}"
    if advice.outcome == LED:
        opening = f"qc, a local code index, ranks these files{where} as the likeliest to be needed"
        closing = "They are estimates, and other files may be needed too."
        return "\n".join((f"{opening}:", *lines, closing))
    chance = f"{min(advice.chance, 0.99):.0%}"
    files = {hit.path for hit in advice.hits[: len(lines)]}
    extent = f"Confidence {chance}."
    if advice.answer.total > len(files):
        extent = f"The best {len(files)} of {advice.answer.total:,} matching files. {extent}"
    if (more := sum(hit.path in files for hit in advice.answer.hits) - len(lines)) > 0:
        extent += f" Further matching lines in those listed: at least {more}."
    elif note := note_on_omitted_lines(advice.hits):
        extent += f" {note.capitalize()}."
    if advice.outcome == SHOWN:
        again = "Send the same prompt again to pass it to the model."
        return "\n".join((f"qc answered this without the model{where}:", *lines, extent, again))
    return "\n".join((f"qc, a local code index, has just read these lines{where}:", *lines, extent))
