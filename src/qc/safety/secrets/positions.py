"""Finds the secrets that only their position gives away: in a URL, a header, SQL or a login."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.safety.secrets.source import Source
from qc.safety.secrets.values import MIXED, PLAIN, STRONG, Span, compiled, is_literal, rate

_QUOTED = r"""\\*+["'](?P<secret>[^"'\\\n]{1,256}+)\\*+["']"""
_ANSWER = r"""b?["'](?P<secret>[^"'\\\n]{1,256}+)"""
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
        r"""(?:hooks\.[\w.]{1,40}+/\w{1,20}+|/\w{0,12}?hooks?\w{0,2}+)/
        (?P<secret>[\w/@-]{16,256}+)""",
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
        ("identified by",),
        r"IDENTIFIED[ ]BY[ ](?!PASSWORD|VALUES|RANDOM)(?P<secret>[\w$\#]++)",
        PLAIN,
    ),
    # The answer to a prompt for a password.
    (("assword",), rf"assword.{{0,40}}\s{{1,40}}+[\w.]{{0,40}}?send(?:line)?[ (]{_ANSWER}", PLAIN),
    ((".auth(",), rf"\.auth\({_QUOTED}\)", PLAIN),
    (("tochararray",), rf"(?:load|init|Key)\(\w.{{0,80}}?,[ ]{_QUOTED}\.toCharArray", PLAIN),
    # Any tool that is told both a user and `-p`, but for MySQL's, where a database comes next.
    (
        (" -u ",),
        r"""(?m)^(?!.*(?:mysql|maria|mycli)).*?[ ]-[uU][ ]\S++[ ]-p[ ]["']?
        (?P<secret>[A-Za-z][^\s"'`]*+)""",
        PLAIN,
    ),
    (
        ("http-basic.",),
        r"""http-basic\.\S{1,128}+[ ]\S{1,128}+[ ]["']?(?P<secret>[^\s"']++)""",
        PLAIN,
    ),
    (("securestring",), rf"(?i:ConvertTo-SecureString(?:[ ]-String)?)[ ]{_QUOTED}", PLAIN),
    # An account and its password as one pair.
    (
        ("login", "log in", "sign in", "cred", "ssh "),
        rf"""(?i:log[ ]?in|sign[ ]in|creds|credentials|ssh[ ]in(?:to)?)
        (?:[ ](?:with|as|is|are|using)[ ]|[\w ]{{0,30}}+(?::[ ]|\())
        (?:[\w.+@`-]{{1,64}}+[ ]/[ ]`?|(?:{_ACCOUNT}|[\w.+-]{{1,64}}+@[\w.-]{{1,64}}+)[/:])
        (?P<secret>[^\s,)`]{{3,128}}+)""",
        PLAIN,
    ),
    (
        ("auth", "btoa", "base64"),
        rf"""(?i:auth(?!or)|btoa|base64).{{0,40}}?[\s"'=]{_ACCOUNT}(?:[:/]|:[ ]["'])
        (?P<secret>[A-Za-z][^\s"':/]{{3,128}}+)(?:["']|[ ]*+\n|\Z)""",
        PLAIN,
    ),
    # What someone logs in or unlocks with.
    (
        ("in as ", "connect as ", "unlock "),
        r"""\b(?:(?:in|login|connect)[ ]as[ ]\S{1,64}+
          |unlock[ ][\w ]{1,30}?)[ ](?:with|using)[ ]["'`]?
        (?!(?i:google|github|apple|oauth|email|touch|face|password))
        (?P<secret>[A-Za-z][\w-]{4,64}+)["'`]?(?:[.,]?[ ]*+(?:\n|\Z)|[.,][ ]|[ ]and[ ])""",
        PLAIN,
    ),
)
_CUES = tuple({cue: None for cues, _, _ in _RULES for cue in cues})
_SECRET_DATA = (
    r"(?m)^(?P<indent>[ ]*+)(?:data|stringData):[ ]*+\n(?P<rows>(?:(?P=indent)[ ].*+\n?)++)"
)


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
