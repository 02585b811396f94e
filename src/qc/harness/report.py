"""Writes one self-contained HTML page.

All text is escaped, and the page may load and run nothing.
"""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from qc.base.display import printable
from qc.harness.tables import Table

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.55 system-ui, sans-serif; color: #1c2128; background: #fff;
       max-width: 60rem; margin: 0 auto; padding: 2rem 1.25rem 4rem }
h1 { font-size: 1.7rem; margin: 0 0 1rem }
h2 { font-size: 1.15rem; margin: 2.5rem 0 .6rem }
h3 { font-size: 1rem; margin: 1.4rem 0 .3rem; overflow-wrap: anywhere }
dl { display: grid; grid-template-columns: 5rem 1fr; gap: .2rem; margin: 0; font-size: .9rem }
dt { color: #555e69 }
dd { margin: 0; overflow-wrap: anywhere }
.lead { background: #eef5fd; border-radius: .5rem; padding: .4rem 1.25rem; font-size: 1.05rem }
.lead h2 { font-size: 1rem; margin: .8rem 0 .2rem }
.lead ul { margin: 0 0 .8rem; padding-left: 1.25rem; overflow-wrap: anywhere }
.note { color: #555e69; font-size: .88rem; overflow-wrap: anywhere }
.scroll { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-size: .9rem }
th, td { padding: .35rem .5rem; text-align: left; border-bottom: 1px solid #e4e7eb }
th { color: #555e69; font-weight: 600; border-bottom-color: #9aa3ad; white-space: nowrap }
td:first-child, .number { white-space: pre }
.number { text-align: right; font-variant-numeric: tabular-nums }
.interval { color: #6b7480; font-size: .8rem }
tbody tr:hover { background: #f6f8fa }
figure { margin: 1.5rem 0 0 }
figcaption { font-weight: 600; font-size: .9rem; color: #555e69 }
img { width: 100% }
"""


@dataclass(frozen=True)
class Plot:
    caption: str
    svg: bytes


@dataclass(frozen=True)
class PageSection:
    title: str
    lines: Sequence[str]


def _text(text: str) -> str:
    return escape(printable(text))


def _prose(text: str) -> str:
    """A backtick within a word is part of a name, and stays."""
    return re.sub(r"(?<![^ (])`([^`]+)`(?!\w)", r"<code>\1</code>", _text(text))


def _table(table: Table) -> str:
    def style(column: int) -> str:
        cells = [row[column] for row in table.rows]
        if not all(cell == "-" or set(cell) <= set("0123456789,.%–+-kMB") for cell in cells):
            return ""
        return ' class="number interval"' if table.header[column] == "95%" else ' class="number"'

    styles = [style(column) for column in range(len(table.header))]

    def line(tag: str, cells: Sequence[str]) -> str:
        styled = zip(styles, cells, strict=True)
        return f"<tr>{''.join(f'<{tag}{s}>{_text(cell)}</{tag}>' for s, cell in styled)}</tr>\n"

    body = "".join(line("td", row) for row in table.rows)
    grid = f"<table><thead>{line('th', table.header)}</thead><tbody>{body}</tbody></table>"
    notes = "".join(f'<p class="note">{_prose(note)}</p>\n' for note in table.notes)
    if table.terms:
        terms = (f"<dt>{_text(it)}</dt><dd>{_prose(text)}</dd>" for it, text in table.terms.items())
        return f"<h3>{_text(table.title)}</h3>\n<dl>{''.join(terms)}</dl>\n{notes}"
    return (
        f'<h2>{_text(table.title)}</h2>\n<div class="scroll">{grid if body else ""}</div>\n{notes}'
    )


def _plot(plot: Plot) -> str:
    source = f"data:image/svg+xml;base64,{b64encode(plot.svg).decode()}"
    caption = _text(plot.caption)
    return (
        f'<figure><figcaption>{caption}</figcaption><img alt="{caption}" src="{source}"></figure>\n'
    )


def _section(section: PageSection) -> str:
    items = "".join(f"<li>{_prose(line)}</li>" for line in section.lines)
    return f"<h2>{_text(section.title)}</h2><ul>{items}</ul>\n"


def page(title: str, lead: Sequence[PageSection], parts: Sequence[Table | Plot]) -> str:
    summary = "".join(map(_section, lead))
    body = "".join(_table(part) if isinstance(part, Table) else _plot(part) for part in parts)
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{_text(title)}</title>\n<style>{_STYLE}</style>\n"
        f'<h1>{_text(title)}</h1>\n<div class="lead">{summary}</div>\n{body}</html>\n'
    )
