"""Paints an answer in ripgrep's colours, and makes its paths hyperlinks."""

from __future__ import annotations

import os
import re

from qc.answers.printing import Style
from qc.answers.records import HASH_DIGITS, Commit, Hit
from qc.base.display import printable
from qc.base.errors import InputError
from qc.cli.matches import Matches

PATH, LINE, MATCH, FAINT, DOUBT = "35", "32", "1;31", "2", "33"
_HASH, _DATE, _AUTHOR = "33", "34", "36"

# The names and variables are those of ripgrep's --hyperlink-format.
LINK_FORMATS = {
    "default": "file://{host}{path}",
    "file": "file://{host}{path}",
    "none": "",
    "kitty": "file://{host}{path}#{line}",
    "grep+": "grep+://{path}:{line}",
    "macvim": "mvim://open?url=file://{path}&line={line}&column={column}",
    "textmate": "txmt://open?url=file://{path}&line={line}&column={column}",
    **{
        editor: editor + "://file{path}:{line}:{column}"
        for editor in ("cursor", "vscode", "vscode-insiders", "vscodium")
    },
}
_VARIABLE = re.compile(r"\{(host|path|line|column)\}")
_UNSAFE_IN_URL = re.compile(rb"[^A-Za-z0-9/._~-]")


def paint(text: str, colour: str) -> str:
    return f"\x1b[{colour}m{printable(text)}\x1b[0m" if text else ""


def percent_encoded(text: str) -> str:
    """Quotes as `urllib.parse` does, whose import would add milliseconds to a cold call."""
    return _UNSAFE_IN_URL.sub(lambda it: b"%%%02X" % it[0][0], os.fsencode(text)).decode()


def link_format(chosen: str | None) -> str:
    """Gives the URL with its variables, or "" for no links. Linux's console would print them."""
    usual = "none" if os.environ.get("TERM") == "linux" else "default"
    name = os.environ.get("QC_HYPERLINK_FORMAT", usual) if chosen is None else chosen
    url = LINK_FORMATS.get(name, name)
    if url and not ("{path}" in url and re.fullmatch(r"[A-Za-z][!-~]*:[!-~]*", url)):
        raise InputError(
            f"{name!r} is no hyperlink format; give a URL with {{path}} in it, "
            f"or one of {', '.join(LINK_FORMATS)}"
        )
    return url


class Colours(Style):
    """`folder` is the real path that the hits are from, and `links` a `link_format`."""

    def __init__(self, matches: Matches, folder: str, links: str = "") -> None:
        self._matches, self._folder, self._links = matches, folder, links

    def path(self, hit: Hit) -> str:
        shown = paint(hit.path, PATH)
        if not self._links:
            return shown
        values = {
            "host": os.uname().nodename,
            "path": os.path.normpath(os.path.join(self._folder, hit.path)),
            "line": str(hit.line or 1),
            "column": str(hit.column or 1),
        }
        url = _VARIABLE.sub(lambda it: percent_encoded(values[it[1]]), self._links)
        return f"\x1b]8;;{url}\x1b\\{shown}\x1b]8;;\x1b\\"

    def number(self, number: object) -> str:
        return paint(str(number), LINE)

    def _highlighted(self, text: str, hit: Hit | None, colour: str) -> str:
        shown, at = "", 0
        for start, end in self._matches.spans(text, hit):
            if start >= at:
                shown += printable(text[at:start]) + paint(text[start:end], colour)
                at = end
        return shown + printable(text[at:])

    def text(self, text: str, hit: Hit | None) -> str:
        """A match that may be a namesake's has the colour of its mark, not that of a sure one."""
        if hit is None:
            return printable(text)
        match, mark = (MATCH, FAINT) if hit.certain else (DOUBT, DOUBT)
        return self._highlighted(text, hit, match) + paint(hit.remark, mark)

    def commit(self, it: Commit) -> str:
        facts = (it.hash[:HASH_DIGITS], _HASH), (it.date[:10], _DATE), (it.author, _AUTHOR)
        subject = self._highlighted(it.subject, None, MATCH)
        return f"{' '.join(paint(*fact) for fact in facts)}: {subject}"
