"""Finds secrets in text. It is the one detector behind both storage and display.

Where a statement, a block or a sentence names a credential, a literal value is a secret unless it
is plainly `harmless`. `values` rates a value, and `names` says what rating a name asks for.
`assigned` applies that to a name's own value, `statements` and `sentences` to those further from
it, and `nearby` to any that look like secrets. `lists`, `positions`, `commands` and `shapes` find
the secrets that have no name. `paths` and `pages` judge whole files.
"""

from __future__ import annotations

from qc.safety.secrets import assigned, commands, lists, nearby, positions, shapes
from qc.safety.secrets.pages import is_password_list
from qc.safety.secrets.source import Source, syntax_of
from qc.safety.secrets.values import Span

_FINDERS = (assigned.find, nearby.find, lists.find, positions.find, commands.find, shapes.find)


def find_secrets(text: str, path: str = "") -> list[Span]:
    """Returns the start and end of each secret, in order and without overlaps.

    `path` is that of the file that holds the text. A prompt or a command has none.
    """
    if is_password_list(text, path):
        return [(0, len(text.rstrip("\n")))]
    source = Source(text, syntax_of(path))
    merged: list[Span] = []
    for start, end in sorted(span for find in _FINDERS for span in find(source)):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
