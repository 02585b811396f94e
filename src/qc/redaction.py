"""Takes secrets out of text before it is stored.

A secret is known by its own shape (a vendor's prefix, a key block) or by what stands before it
(a header, a flag, a telling name). Each rule has cue words, one of which any match must contain:
looking for those is many times quicker than running the rules, and most text has none. Where the
cues are everyday words, a `hint` in the lower-cased text is asked for as well. Every repetition is
bounded or possessive, so the time is linear in the text.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from qc.history.records import REDACTED

# Text is read this far past a cut, so that a secret across the cut is still recognised.
OVERLAP_CHARS = 8192

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

_VALUE = r"""(?P<secret>
    (?<=\\")(?:(?!\\")[^\n]){1,4096}+ | (?<=")(?:\\.|[^"\\\n]){1,4096}+(?=")
  | (?<=')[^'\n]{1,4096}+(?=') | [^\s"'`;&|\\]++ )"""
_QUOTE = r"""(?:\\?["'`])?+"""
_TELLING = r"""(?:pass(?:word|wd|phrase)|(?<![a-z])pass|_pwd|secret|token|credentials?|_auth
  | (?:api|access|private|secret|signing|encryption|master|license|account|auth|app)[_-]?key
  | (?-i:_KEY|_PAT))"""
_NAME_ENDING = r"(?:[_-]?(?:key|base|value|id|prod|dev|test|live|\d{1,2})){0,2}"
_ANY_TELLING = ("pass", "_pwd", "secret", "token", "credential", "key", "_auth", "_pat")
_ANY_TELLING_WORD = f"(?:{'|'.join(_ANY_TELLING)})"
_ARGUMENTS = r"[^\n|;&]{0,300}?[ \t]"

_PLACEHOLDER = re.compile(
    r"""\$[A-Za-z_]\w*+$ | \$[{(] | \$\d$ | \{\{ | <[\w -]*+>?$ | %\w
    | \[REDACTED\] | [*.…]++$ | \{\w*+\}$
    | (?i:true|false|null|none|nil|undefined|str|string|int|bool|boolean|number|bytes)[,)]*+$""",
    re.VERBOSE,
)
_CODE = re.compile(r"[A-Za-z_][\w.]*+[(\[]|[A-Za-z_]++(?:\.[A-Za-z_]++)++[,)]*+$|[=>:({\[]")
_WORD = re.compile(r"[A-Za-z][a-z]{0,14}+(?:[_-][a-z]{1,15}+|[A-Z][a-z]{1,14}+)*+[.,:)?!]*+$")


def _any_value(match: re.Match[str]) -> bool:
    return not _PLACEHOLDER.match(match["secret"])


def _not_a_word(match: re.Match[str]) -> bool:
    return _any_value(match) and not _WORD.match(match["secret"])


def _assigned_value(match: re.Match[str]) -> bool:
    """Says whether an assigned value looks like a secret.

    Prose and code are full of `token: expired` and `secret = load()`.
    """
    if not _any_value(match):
        return False
    if match["quote"] or (match["sign"] == "=" and match["secret"][0] != "="):
        return True
    if _CODE.match(match["secret"]):
        return False
    name = match["name"]
    return name.isupper() or name.lower().startswith("pass") or _not_a_word(match)


def _password_like(match: re.Match[str]) -> bool:
    secret = match["secret"]
    return _any_value(match) and len(secret) >= 6 and any(map(str.isdigit, secret))


def _random_looking(match: re.Match[str]) -> bool:
    """Looks for both cases and digits, alternating more often than in any name or path."""
    secret = match["secret"]
    runs = re.findall(r"[A-Z][a-z]{2,}|[a-z]+|[A-Z]+|\d+", secret)
    mixed = all(re.search(kind, secret) for kind in ("[a-z]", "[A-Z]", r"\d"))
    return mixed and len(runs) >= 0.42 * len(secret)


class _Rule(NamedTuple):
    cues: tuple[str, ...]
    pattern: str
    accepts: Callable[[re.Match[str]], bool] = _any_value
    hint: str = ""


class _Shape(NamedTuple):
    is_cued: Callable[[bytes], bool]
    pattern: str
    accepts: Callable[[re.Match[str]], bool]


def _run_of(length: int, marks: str) -> Callable[[bytes], bool]:
    members = bytes(chr(byte).isalnum() or chr(byte) in marks for byte in range(256))
    run = b"\1" * length
    return lambda text: run in text.translate(members)


_RULES = (
    _Rule(
        ("private key",),
        r"""(?P<secret>-----BEGIN[A-Z0-9 ]{0,30}PRIVATE[ ]KEY[A-Z ]{0,8}-----
        (?s:.*?)(?:-----END[A-Z0-9 ]{0,50}-----|\Z))""",
    ),
    _Rule(
        ("://",),
        r"://[^\s/:@]{0,256}+:(?!\d{1,5}+(?:[/\s]|$))(?P<secret>[^\s'\"]{1,256}?)@(?![^\s/@]{0,256}@)",
    ),
    _Rule(("://",), r"://(?P<secret>[\w-]{20,256}+)@"),
    _Rule(
        ("hooks",),
        r"(?:hooks\.slack\.com/\w{1,20}|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{16,}+)",
    ),
    _Rule(
        ("sig=", "signature=", "key=", "code=", "auth=", "jwt="),
        r"(?i:[?&;](?:[\w-]{0,20}signature|sig|key|code|auth|jwt)=)(?P<secret>[\w%+/=.~-]{8,}+)",
        _not_a_word,
    ),
    _Rule(
        ("authorization",),
        rf"""(?i:authorization){_QUOTE}[ ]?[:=][ ]?{_QUOTE}
        (?:(?i:bearer|basic|token|digest|bot|apikey|key)[ ]++)(?P<secret>[^\s"'`\\]++)""",
    ),
    _Rule(
        ("authorization", "bearer"),
        rf"""(?i:authorization{_QUOTE}[ ]?[:=][ ]?{_QUOTE}|bearer[ ]++)
        (?P<secret>[\w.~+/=-]{{8,}}+)""",
        _not_a_word,
    ),
    _Rule(
        ("cookie",),
        rf"(?i:cookie:[ ]?|--cookie[ =]){_QUOTE}(?P<secret>[\w.-]{{1,80}}=[^\n\"']++)",
    ),
    _Rule(
        _ANY_TELLING,
        rf"""(?P<name>(?i:{_TELLING}{_NAME_ENDING}))(?<!PASS){_QUOTE}\]?
        (?P<sign>[ \t]{{0,20}}(?::=|=>|[:=])[ \t]{{0,20}})(?P<quote>{_QUOTE}){_VALUE}""",
        _assigned_value,
        rf"{_ANY_TELLING_WORD}[\w-]{{0,20}}+{_QUOTE}\]?[ \t]{{0,20}}+[:=]",
    ),
    # Apart from the rule above, since `PASS: TestName` is how test runners report.
    _Rule(("pass=",), rf"PASS={_QUOTE}{_VALUE}"),
    _Rule(
        _ANY_TELLING,
        rf"--(?i:[\w-]{{0,40}}?{_TELLING}{_NAME_ENDING})[ ]++(?![-<>]){_QUOTE}{_VALUE}",
    ),
    _Rule(
        ("pass", "secret", "token", "key"),
        rf"""(?i:{_TELLING}|api[ ]key)[ ](?:(?:is|to|was):?[ ])?{_QUOTE}
        (?P<secret>[\w!@#$%^*+=~-]++)(?![./]\w)""",
        _password_like,
        rf"{_ANY_TELLING_WORD}[a-z]{{0,6}}+[ ](?:(?:is|to|was):?[ ])?[^\s\d]*+\d",
    ),
    _Rule(
        ("密", "パスワード", "비밀번호"),
        r"""(?:密[码碼钥鑰]|パスワード|비밀번호)[ ]?[是为為はが는:：=]?[:：]?[ ]?["'`“「]?
        (?P<secret>[\w!@#$%^*+=~-]++)(?![./]\w)""",
        _password_like,
    ),
    _Rule(
        ("password>", "secret>", "token>", "key>"),
        rf"<[\w:.-]{{0,40}}?(?i:{_TELLING})>(?P<secret>[^\s<]{{1,4096}}+)</",
    ),
    _Rule(
        ("identified by", "password '"),
        rf"(?i:identified[ ]by|(?:with|encrypted|login)[ ]password)[ ]'{_VALUE}",
    ),
    _Rule(
        ("curl",),
        rf"curl{_ARGUMENTS}(?:-[a-zA-Z]{{0,4}}[uU][ ]?|--(?:proxy-)?user[ =]){_QUOTE}"
        r"[^\s:]{0,128}+:(?P<secret>[^\s\"']++)",
    ),
    _Rule(("mysql", "mariadb"), rf"(?:mysql|mariadb){_ARGUMENTS}-p{_QUOTE}{_VALUE}"),
    _Rule(
        ("sshpass", "login", "mongo"),
        rf"""(?:sshpass[ ]|(?:(?:docker|podman|az|registry|oc)[ ]login|mongo(?:sh|dump|restore))
        {_ARGUMENTS})-p[ ]?{_QUOTE}{_VALUE}""",
    ),
    _Rule(("redis-cli",), rf"redis-cli{_ARGUMENTS}-a[ ]{_QUOTE}{_VALUE}"),
    _Rule(("zip ",), rf"zip(?:[ ]{_ARGUMENTS}|[ ])-P[ ]{_QUOTE}{_VALUE}"),
    _Rule(("openssl ",), rf"openssl{_ARGUMENTS}-[kK][ ]{_QUOTE}{_VALUE}"),
    _Rule(("storepass", "keypass"), rf"-(?:src|dest)?(?:store|key)pass[ ]{_QUOTE}{_VALUE}"),
    _Rule(("pass:",), rf"-pass(?:in|out)?[ ]{_QUOTE}pass:{_VALUE}"),
    _Rule(
        ("secret set",),
        rf"gh[ ]secret[ ]set{_ARGUMENTS}(?:-b|--body)[ =]?{_QUOTE}{_VALUE}",
    ),
    _Rule(
        ("-stdin", "with-token", "sudo -s", "secret "),
        rf"""(?:echo|printf)[ ](?:-n[ ]|['"]%s['"][ ])?{_QUOTE}{_VALUE}{_QUOTE}[ ]?\|
        [^\n|;&]{{0,300}}?
        (?:--password-stdin|--with-token|sudo[ ]-S|secret[ ](?:set|put|create))""",
    ),
)
# These hold a long unbroken run of letters, digits and some marks, which is their cue.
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
        lambda match: not re.fullmatch(r"[a-z]{2,3}(?:[_-][a-z]{1,12}){3,}", match["secret"]),
    ),
    _Shape(
        _run_of(32, "+"), r"(?<![A-Za-z0-9+])(?P<secret>[A-Za-z0-9+]{32,}+={0,2})", _random_looking
    ),
    _Shape(
        _run_of(40, "+/"),
        r"(?<![\w+/.-])(?P<secret>[A-Za-z0-9+/]{40,}+={0,2})(?![\w.-])",
        _random_looking,
    ),
)
_CUES = tuple({cue: None for rule in _RULES for cue in rule.cues})


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.ASCII)


def _apply(rule: _Rule | _Shape, text: str) -> str:
    def replace(match: re.Match[str]) -> str:
        if not rule.accepts(match):
            return match[0]
        start, end = match.span("secret")
        return text[match.start() : start] + REDACTED + text[end : match.end()]

    return _compiled(rule.pattern).sub(replace, text)


def redact(text: str) -> str:
    lowered = text.lower()
    if present := {cue for cue in _CUES if cue in lowered}:
        for rule in _RULES:
            if not present.isdisjoint(rule.cues) and _compiled(rule.hint).search(lowered):
                text = _apply(rule, text)
    narrow = text.encode("ascii", "replace")
    for shape in _SHAPES:
        if shape.is_cued(narrow):
            text = _apply(shape, text)
    return text


def storable(text: str) -> str:
    """Replaces NULs and lone surrogates, which JSON can spell but a file name or UTF-8 cannot."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def safe_start(text: str, limit: int) -> str:
    """Returns at most `limit` characters from the start, fit to store."""
    return redact(storable(text[: limit + OVERLAP_CHARS]))[:limit]


def safe_end(text: str, limit: int) -> str:
    return redact(storable(text[-limit - OVERLAP_CHARS :]))[-limit:]
