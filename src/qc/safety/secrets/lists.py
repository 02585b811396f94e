"""Finds a password by its place in a list: under its column's name, or after its user in a call."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from qc.safety.secrets.names import threshold_of, words_of
from qc.safety.secrets.source import CODE, STRING, Source
from qc.safety.secrets.values import PLAIN, Span, compiled, rate

_TITLE = r"[\w \"*-]{0,40}+"
_TABLE_HEADER = rf"(?m)^{_TITLE}(?P<bar>[|,;\t])(?:{_TITLE}(?P=bar)){{0,20}}+{_TITLE}$"
# Names, and then rows of values: SQL's INSERT, a test's parameters, or a multiple assignment.
_NAMES = r"""(?<![\w$.`"\[])(?:[\w$.`"\[\]]{1,40}+,\s{0,20}+){0,30}+[\w$.`"\[\]]{0,40}+\Z"""
_MORE_NAMES = r"""[`"\]]?(?P<names>(?:,\s{0,20}+[\w$.`"\[\]]{1,40}+){0,30}+)
    (?:\s*+\)\s*+(?i:values?)\s*+\( | ['"]?,\s*+\[\s*+\( | \)?[ ]:?=[ ][(\[]?
      | (?P<copy>\)[ ]FROM[ ]stdin;[ ]?))"""
_NEXT_ROW = r"""["']*+\s*+,\s*+\[?[(\[]"""  # Also the parameters that follow a query.
_ITEM = r"""\s*+((?:"[^"\n]*+"|'[^'\n]*+'|\([^()]*+\)|\{[^{}]*+\}|[^,()\]"'\n;])*+)\s*+(,?)"""
_LITERAL = rf"(?:[\w:.]++\()?{STRING}"
_MAX_ITEMS, _MAX_ITEM_CHARS = 32, 300

# A call, or a pair that is assigned, with a string among its later arguments.
_OPENING = r"""(?:\(|[ ]?[=:][ ]?[(\[])
    (?=(?:[^()]|\([^()]{0,80}+\)){1,200}?,\s{0,80}+(?:Some\(|\w?\\{0,7}+["']))"""
_CUES = """login log_in logon signin sign_in signwith auth cred bind connect user account wifi
    jwt. hmac aes. pdo( mysql sequelize ftp smtp client( database( db(""".split()  # noqa: SIM905
_LOGS_IN = r"""(?:\b(?:log[ ]?[io]n|sign[ ]?in)(?:[ ](?:as|user|with.*|async))?
    | \bauth(?:enticat(?:e|ion|or)(?:[ ]user|[ ]token)?)? | cred(?:ential)?s?
    (?:[ ]provider|[ ]basic|[ ]new)?
    | simple[ ]bind(?:[ ]s)? | (?:ldap|conn)[ ]bind
    | (?:wi[ ]?fi|wlan|sta)(?:[ ]\w++)?[ ](?:begin|connect|ap)
    | \b(?:create|add|register|new|make)[ ](?:super|admin[ ])?(?:user|account))$"""
_CONNECTS = r"(?:connect(?:ion)?|\b(?:pdo|mysqli?|sequelize|s?ftp|smtp|client|database|db))$"
_SIGNS = r"jwt[ ](?:sign|verify|encode|decode)$|create[ ]hmac$|sign[ ]with$|aes[ ](?:en|de)crypt$"
_USER = r"""(?i:\W*+(?:root|admin|administrator|sa|postgres|guest|scott|neo4j|elastic
    |[\w.$]*?(?:user(?:_?name)?|login|email)|[\w.+-]++@[\w.-]++|cn=.*)\W*+)"""
_HOST = r"""(?i:\W*+(?:localhost|\d++(?:\.\d++){3}|(?:jdbc|dbi|mysql|pgsql):|\w++://
    |[\w.$]*?(?:host|url|uri|dsn|server)|[\w-]++(?:\.[\w-]++)++["']).*|\d++)"""


def _is_secret_column(title: str) -> bool:
    title = title.strip()
    return threshold_of(title) == PLAIN and not title.lower().endswith((" pass", "pin"))


def _lines_of_cells(text: str, position: int, bar: str, width: int) -> Iterator[list[Span]]:
    """Splits the lines that follow at `bar`, for as long as they have `width` cells."""
    while (line := compiled(r"\n(.*+)").match(text, position)) and line[1].count(bar) == width - 1:
        start, position = line.span(1)
        cells = []
        for cell in line[1].split(bar):
            cells.append((start, start + len(cell)))
            start += len(cell) + 1
        yield cells


def _in_tables(text: str) -> Iterator[Span]:
    """Finds the cells under a heading such as "password", in CSV or a Markdown table."""
    position = 0
    while header := compiled(_TABLE_HEADER).search(text, position):
        bar, position = header["bar"], header.end()
        titles = header[0].split(bar)
        columns = [at for at, title in enumerate(titles) if _is_secret_column(title)]
        if not compiled(r"(?i:passw|user|login)").search(header[0]):
            continue  # "Pass" may count the tests that did.
        if not (columns and titles[0] == titles[0].lstrip() and (bar == "|" or titles[-1].strip())):
            continue
        for row in _lines_of_cells(text, position, bar, len(titles)):
            position = row[-1][1]
            for start, end in (row[at] for at in columns):
                value = text[start:end].strip(' "`')
                if " " not in value and rate(value):
                    yield text.index(value, start), text.index(value, start) + len(value)


def _items(text: str, position: int) -> list[re.Match[str]]:
    """Splits the list that begins here at its commas."""
    items = []
    for _ in range(_MAX_ITEMS):
        if item := compiled(_ITEM).match(text, position, position + _MAX_ITEM_CHARS):
            items.append(item)
            position = item.end()
        if not (item and item[2]):
            break
    return items


def _literals(text: str, items: Sequence[re.Match[str]]) -> Iterator[Span]:
    for item in items:
        if (found := compiled(_LITERAL).match(text, *item.span(1))) and rate(found["string"]):
            yield found.span("string")


def in_rows(source: Source, start: int, end: int) -> Iterator[Span]:
    """Finds a name's values, if it is one of a list of names that rows of values follow."""
    text = source.text
    if not (after := compiled(_MORE_NAMES).match(text, end)):
        return
    before = compiled(_NAMES).search(text[max(start - _MAX_ITEM_CHARS, 0) : start])
    column = before[0].count(",") if before else 0
    width, position = column + 1 + after["names"].count(","), after.end()
    if after["copy"]:
        cells = (line[column] for line in _lines_of_cells(text, position, "\t", width))
        yield from (cell for cell in cells if rate(text[slice(*cell)]))
        return
    while width > 1 and len(row := _items(text, position)) == width:
        yield from _literals(text, [row[column]])
        if not (following := compiled(_NEXT_ROW).match(text, row[-1].end() + 1)):
            return
        position = following.end()


def _password_places(callee: str, arguments: Sequence[str]) -> slice:
    """Picks the argument after the user's. Where nothing shows which that is, it picks two."""
    if compiled(_SIGNS).search(callee):
        return slice(1, 2)
    logs_in = compiled(_LOGS_IN).search(callee)
    if not (logs_in or compiled(_CONNECTS).search(callee)):
        return slice(0)
    if any(compiled(r"[\w.$]*?(?i:password)").fullmatch(it) for it in arguments):
        return slice(0)  # A variable holds it.
    if users := [at for at, it in enumerate(arguments[:-1]) if compiled(_USER).fullmatch(it)]:
        has_address = "@" in arguments[users[0] + 1] and users[1:2] == [users[0] + 1]
        return slice(users[0] + 1 + has_address, users[0] + 2 + has_address)
    hosts = [at for at, it in enumerate(arguments[:-2]) if compiled(_HOST).fullmatch(it)]
    if hosts:
        return slice(hosts[-1] + 2, hosts[-1] + 3)
    is_quoted = [it[:1] in "\"'" for it in arguments]
    if logs_in and len(arguments) > 2 and not is_quoted[0]:  # The first is a page or a request.
        return slice(2, 3)
    if logs_in or (is_quoted[:3] == [True] * 3 and not callee.endswith("client")):
        return slice(1, 2 if len(arguments) > 2 and not arguments[2].strip("\"'") else 3)
    return slice(0)


def _in_calls(source: Source) -> Iterator[Span]:
    text, openings = source.text, set()
    for cue in source.holding(_CUES) if "," in text else ():
        at = 0
        while (at := source.lowered.find(cue, at) + 1) > 0:
            name = compiled(
                r"\w{0,30}+(?:(?:\.|::)(?:basic|begin|new|softAP|sign|verify|..code|..crypt))?"
            ).match(text, at)
            if name and (opening := compiled(_OPENING).match(text, name.end())):
                openings.add(opening.span())
    for start, end in openings:
        if callee := compiled(r"[\w.:]++$").search(source.before(start, 48)):
            items = _items(text, end)
            places = _password_places(words_of(callee[0]), [item[1].strip() for item in items])
            yield from _literals(text, items[places])


def find(source: Source) -> Iterator[Span]:
    if '"' in source.text or "'" in source.text:
        yield from _in_calls(source)
    if ("passw" in source.lowered or "| pass |" in source.lowered) and source.syntax != CODE:
        yield from _in_tables(source.text)
