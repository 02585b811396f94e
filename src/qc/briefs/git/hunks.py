"""Turns a file's patch into the hunks that a model is shown, with secrets masked.

Whether a line holds a secret can depend on lines far above it, as in a long private key or a block
of passwords, and a hunk mixes two versions of a file. So git is asked for a patch whose context is
the whole file. Each version is rebuilt from it and masked whole, and only then are hunks cut.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from qc.base.display import printable
from qc.briefs.git.changes import Change
from qc.safety.secrets.redaction import mask
from qc.safety.secrets.values import REDACTED

# A longer patch takes too long to mask. A shorter one has fewer lines than this, so with this
# many lines of context it is sure to hold the whole file.
MAX_PATCH_BYTES = 512 << 10
WHOLE_FILE = f"--unified={MAX_PATCH_BYTES}"
CONTEXT_LINES = 3

_NO_NEWLINE = "\n\\ No newline at end of file"
_BOM = "\ufeff"
_CHANGED_LINE = re.compile(rb"\n[-+].*")
_LINE_ENDS = {"CRLF": rb"\r\n", "LF": rb"(?<!\r)\n", "CR": rb"\r(?!\n)"}
# Git's default rule for the heading after `@@`: the nearest line above that starts like a name.
_HEADING = re.compile(r"[A-Za-z_$]")
_MAX_HEADING_CHARACTERS = 80


def least_size(patch: bytes) -> int:
    """Gives the length of the changed lines alone, to rule out a diff before masking it."""
    return sum(map(len, _CHANGED_LINE.findall(patch)))


def version(patch: bytes, sign: bytes) -> bytes:
    """Rebuilds the file as it was (`sign` is "-") or as it is ("+")."""
    pieces = []
    for row, after in zip(rows := patch.split(b"\n")[1:], [*rows[1:], b""], strict=False):
        if row[:1] in (b" ", sign):
            pieces.append(row[1:] if after[:1] == b"\\" else row[1:] + b"\n")
    return b"".join(pieces)


def line_end_change(patch: bytes) -> tuple[str, bool]:
    """Describes a change of line ends, which hunks do not show, and says whether that is all."""
    if b"\r" not in patch or len(patch) > MAX_PATCH_BYTES:
        return "", False
    old, new = version(patch, b"-"), version(patch, b"+")
    before, after = (
        " and ".join(name for name, end in _LINE_ENDS.items() if re.search(end, text))
        for text in (old, new)
    )
    detail = f": {before} to {after}" if before and after and before != after else ""
    if old.splitlines() == new.splitlines():
        return f"only line ends changed{detail}", True
    rows = patch.split(b"\n")
    removed, added = ({row[1:] for row in rows if row[:1] == sign} for sign in (b"-", b"+"))
    has_pair = any(it + b"\r" in added for it in removed) or any(
        it + b"\r" in removed for it in added
    )
    return f"line ends changed too{detail}" if has_pair else "", False


def _masked_lines(text: str, path: str, names: Sequence[str]) -> Iterator[str]:
    """Masks a version under each name of the file, since a name decides how its text is read."""
    text = text.removeprefix(_BOM).replace("\r\n", "\n")
    for name in dict.fromkeys((path, *names)):
        text = mask(text, name)
    return iter(text.split("\n"))


def _masked_rows(change: Change, names: Sequence[str]) -> list[str]:
    """Gives the patch's lines with their signs, each masked as it is in its own whole version."""
    patch = change.patch or b""
    old, new = (version(patch, sign).decode(errors="replace") for sign in (b"-", b"+"))
    sides = {
        "-": _masked_lines(old, change.source or change.path, names),
        "+": _masked_lines(new, change.path, names),
    }
    # A byte order mark is shown only where gaining or losing it is the change.
    has_bom = {"-": old.startswith(_BOM), "+": new.startswith(_BOM)}
    marks = {
        it: _BOM for it in has_bom if has_bom[it] and old and new and sum(has_bom.values()) < 2
    }
    rows: list[str] = []
    for row in patch.decode(errors="replace").split("\n")[1:]:
        sign, line = row[0], row[1:].removesuffix("\r").removeprefix(_BOM)
        if sign == "\\":
            rows[-1] += _NO_NEWLINE
        elif sign != " ":
            rows.append(sign + marks.pop(sign, "") + next(sides[sign]))
        else:
            # An unchanged line may be a secret in one version alone, or in different places.
            masked = {next(side) for side in sides.values()} - {line}
            rows.append(sign + (REDACTED if len(masked) > 1 else masked.pop() if masked else line))
    return rows


def _spans(rows: Sequence[str]) -> list[list[int]]:
    """Gives the start and end of each hunk. Hunks whose context would touch are joined."""
    spans: list[list[int]] = []
    for at in (at for at, row in enumerate(rows) if row[0] != " "):
        start, end = max(at - CONTEXT_LINES, 0), min(at + 1 + CONTEXT_LINES, len(rows))
        if spans and start <= spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    return spans


def _line_range(before: int, count: int) -> str:
    return f"{before + 1}" if count == 1 else f"{before + bool(count)},{count}"


def masked_hunks(change: Change, names: Sequence[str]) -> str:
    """Writes a file's hunks as `git diff` does, from a patch made with `WHOLE_FILE`.

    `names` is every name that the file is known to have had.
    """
    rows, lines = _masked_rows(change, names), list[str]()
    old, new = ([0, *accumulate(row[0] != other for row in rows)] for other in "+-")
    heading, searched = "", 0
    for start, end in _spans(rows):
        above = (row[1:] for row in reversed(rows[searched:start]) if row[0] != "+")
        heading, searched = next(filter(_HEADING.match, above), heading), start
        ranges = (_line_range(side[start], side[end] - side[start]) for side in (old, new))
        header = "@@ -{} +{} @@ {}".format(*ranges, heading[:_MAX_HEADING_CHARACTERS])
        lines += [header.rstrip(), *"\n".join(rows[start:end]).split("\n")]
    return "\n".join(map(printable, lines))
