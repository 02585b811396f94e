"""Finds the secrets that only their position gives away: in a URL, a login call, SQL or a table."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.safety.secrets.names import threshold_of
from qc.safety.secrets.source import CODE, Source
from qc.safety.secrets.values import MIXED, PLAIN, STRONG, Span, compiled, is_literal, rate

_QUOTED = r"""\\*+["'](?P<secret>[^"'\\\n]{1,256}+)\\*+["']"""
_ARGUMENT = r"""(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+'|[^,()\n]{1,80}+)"""
_ACCOUNT = r"""(?:root|admin|administrator|sa|postgres|user|username|guest|scott|neo4j|elastic)"""
# Each has cues, one of which any match holds; a pattern; and the lowest rating that is masked.
_RULES: tuple[tuple[tuple[str, ...], str, int], ...] = (
    (
        ("://",),
        r"://[^\s/:@]{0,256}+:(?!\d{1,5}+(?:[/\s]|$))(?P<secret>[^\s'\"]{1,256}?)@(?![^\s/@]{0,256}@)",
        PLAIN,
    ),
    (("://",), r"://(?P<secret>[\w-]{20,256}+)(?::[\w-]{0,20}+)?@", MIXED),
    (("@tcp", "@unix("), r"\w:(?P<secret>[^\s'\"]{1,256}?)@(?:tcp[46]?|unix)\(", PLAIN),
    (("@/",), r"(?<=[\s'\"=])\w{1,64}+:(?P<secret>[^\s'\"/@]{1,256}+)@/\w", PLAIN),
    (("jdbc:oracle",), r"jdbc:oracle:\w{1,8}:\w{1,128}/(?P<secret>[^\s@]{1,256}+)@", PLAIN),
    (
        ("hook",),
        r"""(?:hooks\.[\w.]{1,40}+/\w{1,20}+|/\w{0,12}?hooks?\w{0,2}+)/(?P<secret>[\w/@-]{16,256}+)""",
        STRONG,
    ),
    (
        ("sig=", "signature=", "code=", "appid="),
        r"(?i:[?&;](?:[\w-]{0,20}signature|sig|code|appid)=)(?P<secret>[^\s&\"'`)]{8,}+)",
        MIXED,
    ),
    (
        ("authorization",),
        r"""(?i:authorization\W{1,8}+(?:bearer|basic|token|bot|apikey|key))[ ]++
        (?P<secret>[\w.~+/=-]{6,}+)(?![ ][a-z])""",
        PLAIN,
    ),
    (
        ("cookie",),
        r"""(?i:cookie:[ ]?|--cookie[ =])["']?(?P<secret>[\w.-]{1,80}=[^\s"';]++)""",
        PLAIN,
    ),
    (
        ("identified ", "set password"),
        rf"""(?i:identified(?:[ ]with[ ]\w{{1,64}})?[ ]by|set[ ]password[ ]for[ ]\S{{1,128}}[ ]=)[ ]
        {_QUOTED}""",
        PLAIN,
    ),
    (
        ("http-basic.",),
        r"""http-basic\.\S{1,128}+[ ]\S{1,128}+[ ]["']?(?P<secret>[^\s"']++)""",
        PLAIN,
    ),
    (("securestring",), rf"(?i:ConvertTo-SecureString(?:[ ]-String)?)[ ]{_QUOTED}", PLAIN),
    # The argument after the user's in a call that logs in, or after the data in one that signs.
    (
        ("login", "auth", "credential", "bind", "jwt.", "hmac", "wifi."),
        rf"""(?:(?i:login(?:_?as)?|auth(?:enticat(?:e|ion))?|credentials?|simple_bind(?:_s)?|wifi\.begin
          |jwt\.(?:sign|verify|encode|decode)|createhmac)(?:[ ]?[=:][ ]?[(\[]|\()\s{{0,80}}+)
        (?:\w++,[ ](?=["']))?{_ARGUMENT},\s{{0,80}}+{_QUOTED}(?!,[ ]?["']\w)""",
        PLAIN,
    ),
    (
        ("connect", "pdo(", "mysqli(", "sequelize("),
        rf"""(?i:connect(?:ion)?|pdo|mysqli|sequelize)\((?:\s{{0,80}}+{_ARGUMENT},){{1,2}}?
        \s{{0,80}}+["']{_ACCOUNT}["'],\s{{0,80}}+{_QUOTED}""",
        PLAIN,
    ),
    (
        ("as the pass", "as my pass", "as pass"),
        r"""\b(?:[Uu]se|[Tt]ry|with)[ ]["'`]?(?!it|this|that|them)(?P<secret>[^\s"'`]{4,128}+)["'`]?
        [ ]as[ ](?:the[ ]|my[ ])?pass(?:word|phrase)""",
        PLAIN,
    ),
    # An account and its password as one pair.
    (
        ("login", "log in", "sign in", "cred"),
        rf"""(?i:log[ ]?in|sign[ ]in|creds|credentials)
        (?:[ ](?:with|as|is|are|using)|[\w ]{{0,30}}+:)[ ]
        (?:[\w.+@-]{{1,64}}+[ ]/[ ]|(?:{_ACCOUNT}|[\w.+-]{{1,64}}+@[\w.-]{{1,64}}+)[/:])
        (?P<secret>[^\s,]{{3,128}}+)""",
        PLAIN,
    ),
)
_CUES = tuple({cue: None for cues, _, _ in _RULES for cue in cues})
_TITLE = r"[\w \"*-]{0,40}+"
_TABLE_HEADER = rf"(?m)^{_TITLE}(?P<bar>[|,\t])(?:{_TITLE}(?P=bar)){{0,20}}+{_TITLE}$"
_SECRET_DATA = (
    r"(?m)^(?P<indent>[ ]*+)(?:data|stringData):[ ]*+\n(?P<rows>(?:(?P=indent)[ ].*+\n?)++)"
)


def _is_secret_column(title: str) -> bool:
    return threshold_of(title.strip()) == PLAIN and not title.strip().lower().endswith(
        (" pass", "pin")
    )


def _in_columns(text: str) -> Iterator[Span]:
    """Finds the cells under a heading such as "password", in CSV or a Markdown table."""
    position = 0
    while header := compiled(_TABLE_HEADER).search(text, position):
        bar, position = header["bar"], header.end()
        titles = header[0].split(bar)
        columns = [at for at, title in enumerate(titles) if _is_secret_column(title)]
        if not (columns and titles[0] == titles[0].lstrip() and (bar == "|" or titles[-1].strip())):
            continue
        while (row := compiled(r"\n(.*+)").match(text, position)) and row[1].count(bar) == len(
            titles
        ) - 1:
            start, position = row.span(1)
            for at, cell in enumerate(row[1].split(bar)):
                if at in columns and " " not in (value := cell.strip(' "`')) and rate(value):
                    yield start + cell.index(value), start + cell.index(value) + len(value)
                start += len(cell) + 1


def _in_kubernetes_secrets(text: str) -> Iterator[Span]:
    for document in re.finditer(r"(?:(?!---).*+\n?)++", text):
        if compiled(r"(?m)^[ ]*+kind:[ ]Secret\b").search(document[0]):
            for data in compiled(_SECRET_DATA).finditer(text, *document.span()):
                for row in compiled(r""":[ ]++["']?((?:[^\s"']|[ ](?=\S))++)""").finditer(
                    text, *data.span("rows")
                ):
                    if rate(row[1]):
                        yield row.span(1)


def find(source: Source) -> Iterator[Span]:
    text = source.text
    if present := set(source.holding(_CUES)):
        for cues, pattern, threshold in _RULES:
            for found in () if present.isdisjoint(cues) else compiled(pattern).finditer(text):
                if is_literal(found["secret"]) and rate(found["secret"]) >= threshold:
                    yield found.span("secret")
    if "kind: Secret" in text:
        yield from _in_kubernetes_secrets(text)
    if "passw" in source.lowered and source.syntax != CODE:
        yield from _in_columns(text)
