"""Computes the first-look model's features from a prompt, the previous turn and the session."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from qc.base.english.context import Context
from qc.base.ops import DELEGATE, EDIT, GIT
from qc.history.predict.cues import REQUESTS, accepted_offer, cues_of
from qc.history.predict.features import bag, forms, letters_of, stems
from qc.history.predict.themes import themes_of
from qc.kernels.models.matrix import ALWAYS, Bag, prefixed_keys

MAX_OPS = 400
MAX_COMMANDS = 30

_PROMPT_CHARACTERS = 400
_PREVIOUS_CHARACTERS = 200
_COMMAND_CHARACTERS = 400
_PAIRED_WORDS = 50
_SHORT_WORDS = 4
_RECENT_COMMANDS = 5
_SLASH_COMMAND = r"(?<!\S)/([A-Za-z][\w:-]*)(?![\w/]|\.\w)"
_GIT_VERB = r"\b(?:git (?:-C \S+ )?|gh (?=pr ))([a-z]+)"


class Opening(NamedTuple):
    """Holds a prompt, the turn before it, and the ops and commands of the session so far."""

    prompt: str
    context: Context
    ops: Sequence[str] = ()
    commands: Sequence[str] = ()


def _flags(prefix: str, features: Iterable[str], scale: float) -> Bag:
    """Makes a bag in which each feature counts the same, however many there are."""
    encoded = [feature.encode("utf-8", "replace") for feature in features]
    return prefixed_keys(f"{prefix} ".encode(), encoded), scale


@lru_cache(maxsize=4 * MAX_COMMANDS)
def _git_verbs(command: str) -> list[str]:
    return re.findall(_GIT_VERB, command[:_COMMAND_CHARACTERS])


def _activity(opening: Opening, verbs: list[list[str]]) -> list[str]:
    """Describes how much the session has done, in coarse steps."""
    latest = list(opening.ops[-MAX_OPS:])[::-1]
    since_git = latest[: latest.index(GIT)] if GIT in latest else latest
    used = [verb for command in verbs for verb in command]
    return [
        f"calls {len(latest).bit_length() // 2}",
        f"edits {min(since_git.count(EDIT).bit_length(), 4)}",
        f"git {min(latest.count(GIT).bit_length(), 4)}",
        f"commits {min(used.count('commit'), 2)}",
        f"verb {''.join(used[-1:])}",
        f"last {''.join(opening.context.ops[-1:])}",
        f"turn {min(len(opening.context.ops).bit_length(), 5)}",
    ]


def _knowledge(opening: Opening, verbs: list[list[str]]) -> list[str]:
    """Describes what the agent knows of the working tree, and whether it looks before a commit."""
    looks = [at for at, used in enumerate(verbs) if "status" in used or "diff" in used]
    commits = [at for at, used in enumerate(verbs) if "commit" in used]
    chained = sum("&&" in it or "2>&1" in it for it in opening.commands[-MAX_COMMANDS:])
    found = [
        f"since look {min((len(verbs) - looks[-1]).bit_length(), 3) if looks else None}",
        f"since commit {min((len(verbs) - commits[-1]).bit_length(), 3) if commits else None}",
        f"did {[op for op in (EDIT, GIT, DELEGATE) if op in opening.context.ops]}",
        f"fresh {not opening.ops}",
        f"change {next((op for op in reversed(opening.ops) if op in (EDIT, GIT)), None)}",
        f"chains {min(4 * chained // len(verbs), 3) if verbs else None}",
    ]
    if commits:
        before = verbs[max(commits[-1] - 3, 0) : commits[-1]]
        found.append(f"looked {any('status' in it and 'commit' not in it for it in before)}")
    return found


def bags_of(opening: Opening) -> list[Bag]:
    head, context = opening.prompt.lstrip()[:_PROMPT_CHARACTERS].rstrip(), opening.context
    found, reply = letters_of(head), context.reply[-_PREVIOUS_CHARACTERS:]
    offer = accepted_offer(head, reply) if len(found) <= _SHORT_WORDS else ""
    cues = cues_of(f"{head}. {offer}" if offer else head)
    words, is_short = stems(found), len(found) <= _SHORT_WORDS
    slashed = re.findall(_SLASH_COMMAND, head) if "/" in head else []
    request = next((cue for cue in REQUESTS if cue in cues), None)
    kind = request or ("slash" if head.startswith("/") else "short" if is_short else "other")
    verbs = [_git_verbs(command) for command in opening.commands[-MAX_COMMANDS:]]
    recent = [verb.encode() for command in verbs[-_RECENT_COMMANDS:] for verb in command]
    activity, knowledge = _activity(opening, verbs), _knowledge(opening, verbs)
    return [
        (ALWAYS, 3.0),
        # A command does much the same each time, and says little about other commands.
        _flags("slash", slashed, 4.0),
        (prefixed_keys(b"slash word ", stems(letters_of(" ".join(slashed)))), 1.0),
        (prefixed_keys(b"form ", [*forms(head), b"%d" % len(found).bit_length()]), 0.2),
        (prefixed_keys(b"opens ", [b"".join(words[:1]), b" ".join(words[:2])]), 0.5),
        bag(b"word ", words, 1.0),
        bag(b"pair ", map(b" ".join, pairwise([b"^", *words[:_PAIRED_WORDS], b"$"])), 1.4),
        bag(b"theme ", themes_of(found), 0.8),
        _flags("cue", [*cues, f"kind {kind}"], 1.0),
        bag(b"cues ", (f"{a}, {b}".encode() for a, b in combinations(cues, 2)), 0.6),
        # What the session has done matters most when git is asked for.
        _flags("session", activity, 0.2),
        _flags(f"{kind} when", knowledge, 0.35),
        _flags(f"request {bool(request)} when", [*activity, *knowledge], 0.25),
        bag(f"{kind} after ".encode(), recent, 0.6),
        # The less a prompt says, the more the reply before it counts.
        _flags("reply cue", cues_of(reply), 1.0 if is_short else 0.25),
        bag(b"reply ", stems(letters_of(reply)), 0.6 * (len(found) or 1) ** -0.3),
        bag(b"prompt ", stems(letters_of(context.prompt[:_PREVIOUS_CHARACTERS])), 0.2),
    ]
