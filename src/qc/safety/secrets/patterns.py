"""Finds a secret by its own shape, or by the header, flag or telling name that stands before it.

Each rule has cue words, one of which any match must contain: looking for those is many times
quicker than running the rules, and most text has none. Where the cues are everyday words, a `hint`
in the lower-cased text is asked for as well. Every repetition is bounded or possessive, so the time
is linear in the text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from qc.safety.secrets import values
from qc.safety.secrets.values import Span, compiled

Judge = Callable[[re.Match[str]], bool]

_VALUE = r"""(?P<secret>
    (?<=\\")(?:(?!\\")[^\n]){1,4096}+ | (?<=")(?:\\.|[^"\\\n]){1,4096}+(?=")
  | (?<=')[^'\n]{1,4096}+(?=') | [^\s"'`;&|\\]++ )"""
_QUOTE = r"""(?:\\?["'`])?+"""
_TELLING = r"""(?:pass(?:word|wd|phrase|code)|secret|token|credentials?|_auth
  | (?:(?<![a-z])|db|root|bind|admin|user|smtp|store|key)(?:passw?|pwd?|pswd?|pword)
  | (?:api|access|private|secret|signing|encryption|master|license|account|auth|app)[_-]?key
  | (?-i:_KEY|_PAT|_CREDS|(?<=[a-z])(?:Pass|Pwd?)))"""
_NAME_ENDING = r"(?:[_-]?(?:key|base|value|string|id|prod|dev|test|live|\d{1,2})){0,2}"
_ANY_TELLING = ("pass", "pw", "psw", "secret", "token", "cred", "key", "_auth", "_pat")
_ANY_TELLING_WORD = f"(?:{'|'.join(_ANY_TELLING)})"
TELLING_NAME = rf"(?i:{_TELLING}{_NAME_ENDING})$"


def _secret(test: Callable[[str], bool]) -> Judge:
    return lambda match: test(match["secret"])


_ANY, _NO_WORD = _secret(values.is_value), _secret(values.is_no_word)
_PASSWORD_LIKE = _secret(values.is_password_like)


class _Rule(NamedTuple):
    """Finds the group `secret`, if `accepts` agrees or, in code, `accepts_in_code`."""

    cues: tuple[str, ...]
    pattern: str
    accepts: Judge = _ANY
    accepts_in_code: Judge | None = None
    hint: str = ""


class _Shape(NamedTuple):
    """Finds a long unbroken run of letters, digits and some marks, which is its cue."""

    is_cued: Callable[[bytes], bool]
    pattern: str
    accepts: Judge


def _run_of(length: int, marks: str) -> Callable[[bytes], bool]:
    members = bytes(chr(byte).isalnum() or chr(byte) in marks for byte in range(256))
    run = b"\1" * length
    return lambda text: run in text.translate(members)


_RULES = (
    _Rule(
        ("private key",),
        r"""(?P<secret>-----BEGIN[A-Z0-9 ]{0,30}PRIVATE[ ]KEY[A-Z ]{0,8}-----
        (?P<body>(?s:.*?))(?:-----END[A-Z0-9 ]{0,50}-----|\Z))""",
        accepts_in_code=lambda match: bool(re.search(r"[\w+/]{40}", match["body"][:400])),
    ),
    _Rule(
        ("://",),
        r"://[^\s/:@]{0,256}+:(?!\d{1,5}+(?:[/\s]|$))(?P<secret>[^\s'\"]{1,256}?)@(?![^\s/@]{0,256}@)",
    ),
    _Rule(("://",), r"://(?P<secret>[\w-]{20,256}+)@"),
    _Rule(("@tcp", "@unix(", "@udp("), r"\w:(?P<secret>[^\s'\"]{1,256}?)@(?:tcp[46]?|unix|udp)\("),
    _Rule(("@/",), r"(?<=[\s'\"=])\w{1,64}+:(?P<secret>[^\s'\"/@]{1,256}+)@/\w"),
    _Rule(("jdbc:oracle",), r"jdbc:oracle:\w{1,8}:\w{1,128}/(?P<secret>[^\s@]{1,256}+)@"),
    _Rule(
        ("hooks",),
        r"(?:hooks\.slack\.com/\w{1,20}|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{16,}+)",
    ),
    _Rule(
        ("sig=", "signature=", "key=", "code=", "auth=", "jwt="),
        r"(?i:[?&;](?:[\w-]{0,20}signature|sig|key|code|auth|jwt)=)(?P<secret>[\w%+/=.~-]{8,}+)",
        _NO_WORD,
    ),
    _Rule(
        ("authorization",),
        rf"""(?i:authorization){_QUOTE}[ ]?[:=][ ]?{_QUOTE}
        (?:(?i:bearer|basic|token|digest|bot|apikey|key)[ ]++)(?P<secret>[^\s"'`\\]++)""",
        accepts_in_code=_NO_WORD,
    ),
    _Rule(
        ("authorization", "bearer"),
        rf"""(?i:authorization{_QUOTE}[ ]?[:=][ ]?{_QUOTE}|bearer[ ]++)
        (?P<secret>[\w.~+/=-]{{8,}}+)""",
        _NO_WORD,
        _PASSWORD_LIKE,
    ),
    _Rule(
        ("cookie",),
        rf"(?i:cookie:[ ]?|--cookie[ =]){_QUOTE}(?P<secret>[\w.-]{{1,80}}=[^\n\"']++)",
    ),
    _Rule(
        _ANY_TELLING,
        rf"""(?P<name>(?i:{_TELLING}{_NAME_ENDING}))(?<!PASS){_QUOTE}\]?
        (?:(?::[ ]&?(?:'static[ ])?|[ ])(?:str|[sS]tring)(?=[ ]=)|\[\d{{0,4}}\])?  # Its type.
        (?P<sign>[ \t]{{0,20}}(?::=|=>|[:=])[ \t]{{0,20}})(?:[bru@](?=["']))?
        (?P<quote>{_QUOTE}){_VALUE}""",
        values.is_assigned_in_text,
        values.is_assigned_in_code,
        rf"{_ANY_TELLING_WORD}[\w-]{{0,20}}+{_QUOTE}[\[\]\d]{{0,6}}+(?:[ ]string)?"
        rf"[ \t]{{0,20}}+[:=]",
    ),
    # Apart from the rule above, since `PASS: TestName` is how test runners report.
    _Rule(("pass=", "pass ="), rf"(?<!BY)(?<!COM)PASS(?:={_QUOTE}|[ ]=[ ][\"']){_VALUE}"),
    _Rule(
        ("#define",),
        rf"\#define[ \t]++\w{{0,40}}?(?i:{_TELLING}{_NAME_ENDING})[ \t]++\"{_VALUE}",
        _NO_WORD,
    ),
    # A name and its value apart: in a call, in XML, in a list of YAML, or in a Dockerfile.
    _Rule(
        ("pass", "secret", "token", "key"),
        rf"""(?:define|put|[sS]et\w{{0,12}}+)\([ ]?["'][\w.-]{{0,40}}?(?i:{_TELLING})["'],[ ]?["']
        {_VALUE}""",
        _NO_WORD,
        hint=r"(?:pass\w{0,6}|secret|token|key)[\"'],",
    ),
    _Rule(
        ('" value="', " value: "),
        rf"""(?i:{_TELLING})(?:"[ ]value=|"?\r?\n[ ]{{1,40}}+value:[ ]){_QUOTE}{_VALUE}""",
        accepts_in_code=_NO_WORD,
    ),
    _Rule(
        ("env ",),
        rf"\bENV[ ]\w{{0,40}}?(?i:{_TELLING})[ ]++(?!=){_QUOTE}{_VALUE}",
        _NO_WORD,
        hint=rf"env[ ]\w{{0,40}}?{_ANY_TELLING_WORD}",
    ),
    # A setter, or a default for a variable of the environment.
    _Rule(
        ("pass", "secret", "token", "key"),
        rf"""(?:(?i:set_?{_TELLING})\(|(?i:env(?:iron)?(?:\.\w{{1,10}})?)\(
        ["']\w{{0,40}}?(?i:{_TELLING})["'],[ ]?)["']{_VALUE}""",
        _NO_WORD,
        hint=r"(?:pass\w{0,6}|secret|token|key)(?:\([\"']|[\"'],)",
    ),
    _Rule(
        _ANY_TELLING,
        rf"""(?:--[\w.-]{{0,40}}?|(?<=\s)-(?:src|dest)?)(?i:{_TELLING}{_NAME_ENDING})
        (?<!--secret-id)[ ]++(?![-<>]|id=){_QUOTE}{_VALUE}""",
        accepts_in_code=_PASSWORD_LIKE,
        hint=rf"-[\w.-]{{0,40}}?{_ANY_TELLING_WORD}[\w-]{{0,20}}+[ ]",
    ),
    _Rule(
        ("pass", "secret", "token", "key"),
        rf"""(?i:{_TELLING}|api[ ]key)[ ](?P<verb>(?:is|to|was):?[ ])?{_QUOTE}
        (?P<secret>[\w!@#$%^*+=~-]++)(?![./]\w)""",
        _PASSWORD_LIKE,
        lambda match: bool(match["verb"]) and _PASSWORD_LIKE(match),
        rf"{_ANY_TELLING_WORD}[a-z]{{0,6}}+[ ](?:(?:is|to|was):?[ ])?[^\s\d]*+\d",
    ),
    _Rule(
        ("密", "パスワード", "비밀번호"),
        r"""(?:密[码碼钥鑰]|パスワード|비밀번호)[ ]?[是为為はが는:：=]?[:：]?[ ]?["'`“「]?
        (?P<secret>[\w!@#$%^*+=~-]++)(?![./]\w)""",
        _PASSWORD_LIKE,
    ),
    _Rule(
        ("password>", "secret>", "token>", "key>"),
        rf"<[\w:.-]{{0,40}}?(?i:{_TELLING})>(?P<secret>[^\s<]{{1,4096}}+)</",
    ),
    _Rule(
        ("identified ", "password '", "set password"),
        rf"""(?i:identified(?:[ ]with[ ]\w{{1,64}})?[ ]by|set[ ]password[ ]for[ ]\S{{1,128}}[ ]=
        | (?:with|encrypted|login|(?:user|role)[ ]\w{{1,64}})[ ]password)[ ]'{_VALUE}""",
    ),
    _Rule(("db.auth(",), rf"db\.auth\([^,\n]{{1,128}}+,[ ]?\\?[\"']{_VALUE}"),
    _Rule(("http-basic.",), rf"http-basic\.[\w.-]{{1,128}}+[ ]\S{{1,128}}+[ ]{_QUOTE}{_VALUE}"),
    _Rule(("securestring",), rf"(?i:ConvertTo-SecureString(?:[ ]-String)?)[ ][\"']{_VALUE}"),
    _Rule(("pass:",), rf"-pass(?:in|out|word)?[ ]{_QUOTE}pass:{_VALUE}"),
)
_SHAPES = (
    _Shape(
        _run_of(20, "_-"),
        r"""(?<![A-Za-z0-9])(?P<secret>
          (?:gh[pousr]_|github_pat_|glpat-|gl[dr]t-|xox[abceoprs]-|xapp-|npm_|pypi-|hf_|dop_v1_
           | shp(?:at|ss|ca)_|whsec_|[sr]k_(?:live|test)_|sk-|gsk_|xai-|r8_|pplx-|lin_api_|ntn_|sbp_
           | sntry[su]_|dckr_pat_|tskey-|hv[sb]\.|ya29\.|GOCSPX-|AGE-SECRET-KEY-|ATATT|PMAK-|SG\.)
          [\w-]{16,}+(?:\.[\w-]{16,}+)*+
        | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{30,}+ | \d{8,10}:AA[\w-]{30,}+
        | eyJ[\w-]{8,}+(?:\.[\w-]++){0,4}+ )""",
        lambda match: not re.fullmatch(r"[a-z]{2,3}(?:[_-][a-z]{1,12}){2,}", match["secret"]),
    ),
    _Shape(
        _run_of(32, "+"),
        r"(?<![A-Za-z0-9+])(?P<secret>[A-Za-z0-9+]{32,}+={0,2})",
        _secret(values.is_random),
    ),
    _Shape(
        _run_of(40, "+/"),
        r"(?<![\w+/.-])(?P<secret>[A-Za-z0-9+/]{40,}+={0,2})(?![\w.-])",
        _secret(values.is_random),
    ),
)
_CUES = tuple({cue: None for rule in _RULES for cue in rule.cues})


def _spans(pattern: str, accepts: Judge, text: str) -> Iterator[Span]:
    return (match.span("secret") for match in compiled(pattern).finditer(text) if accepts(match))


def find(text: str, is_code: bool) -> Iterator[Span]:
    lowered = text.lower()
    if present := {cue for cue in _CUES if cue in lowered}:
        for rule in _RULES:
            if not present.isdisjoint(rule.cues) and compiled(rule.hint).search(lowered):
                accepts = rule.accepts_in_code if is_code else None
                yield from _spans(rule.pattern, accepts or rule.accepts, text)
    narrow = text.encode("ascii", "replace")
    for shape in _SHAPES:
        if shape.is_cued(narrow):
            yield from _spans(shape.pattern, shape.accepts, text)
