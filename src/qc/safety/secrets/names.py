"""Tells which names and words speak of a credential, and how clearly.

Each answer is the lowest rating (see `values`) at which a value is masked. Whatever is given to a
`password` is a secret; a `token` may be a parser's, and a `key` a dictionary's.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from qc.safety.secrets.source import Source
from qc.safety.secrets.values import MIXED, NEVER, PLAIN, RANDOM, STRONG, compiled

# These patterns are matched against lower-case words with one space between them.
_PASSWORD = r"""(?:pass[ ]?(?:word|wd|phrase|code|wort)|pword|secret|mnemonic|seed[ ]phrase
    | \b(?:psk|pswd?|passw) | (?:\b|db|root|bind|admin|user|my|new)pwd?
    | (?:db|root|bind|admin|user|smtp|store|key|ssh|require|sql|pg|mail|ftp|vault)pass
    | masterauth
    | (?:api|access|private|priv|signing|encryption|master|licen[sc]e|account|auth|app|secret|client
      |hmac|jwt|aes|subscription|shared|admin|service|deploy)[ ]?key
    | (?:api|access|auth|refresh|bearer|bot|oauth|private|secret|admin|deploy)[ ]?token)"""
_TOKEN = r"""(?:token|credential|\b(?:creds?|auth|authorization|bearer|jwt|pat|pass|pin|otp|totp
    |salt|pepper|[2m][ ]?fa))"""
_LOGGING_IN = r"""\b(?:(?:log|logged|sign)[ ]?in|creds|credentials?|authenticate|basic[ ]auth
    |(?:recovery|backup)[ ]codes?|protected|bearer|s?ftp|smtp|imap|ldap|wi[ ]?fi|ssid|hmac|(?:en|de
    |b)crypt(?:ed)?)\b"""
_LOGIN = r"""\b(?:log(?:ging|s)?[ ]?(?:in|on|into)|authenticat\w++|identified|basic|users?|username
    |usr|uid|accounts?|keystore|pfx|redis|seed|root|admin|sa|ssh|vpn|unlock|\w*connect(?:ion)?|pdo
    |mysqli?|postgres|sequelize|bind|sign(?:ed|er|ing)?|\w{0,2}crypt\w*+|cipher|fernet|hashpw|btoa
    |cookie|netrc|pgpass|keys?|\w{0,2}community)\b"""
_SERVICE = (
    r"\b(?:api|client|webhook|hook|dsn|licen[sc]e|access|session|sid|init|env|sdk|header)s?\b"
)
# Words that may follow a credential's name and leave it one, as in `SECRET_KEY_BASE`.
_SAME_THING = r"""(?:[ ]?(?:\d++|key|base|value|val|str|string|text|plain|raw|bytes|hex|b|prod|dev
    |production|staging|test|live|local|default|new|old|confirm|confirmation))*+$"""
# A name that ends so holds a fact about something, and never a credential.
_FACT = r"""\b(?:ids?|uuid|guid|name|username|user|email|host|hostname|server|port|path|file|dir
    |folder|url|uri|endpoint|domain|region|bucket|database|dbname|table|column|field|label|title
    |type|kind|class|format|encoding|algorithm|alg|hasher|method|version|rev|revision|commit|sha|md
    |hash|checksum|digest|etag|integrity|fingerprint|image|tag|branch|ref|model|length|size|count
    |timeout|ttl|expiry|date|time|prefix|suffix|pattern|regex|re|chars|alphabet|header|param|arg|var
    |message|msg|error|help|description|placeholder|ssid|arn|alias|audience|issuer|scope|boundary
    |nonce|opaque|(?:public|pub|primary|foreign|cache|sort|partition|storage
    |idempotency)[ ]?key)[ \d]*+$"""
_OF_PASSWORDS = r"""(?:passwords|secrets|api[ ]keys|cookie[ ]parser|security[ ]credentials|pw[ ]set
    |hashpw|bcrypt
    |password[ ](?:hash|encoder|input|field|box|verify))$"""
_NO_CREDENTIAL = r"""^(?:is|has|use|no|show|hide|ask|needs?|allow|skip)[ ]
    | \b(?:first|second|next|last|one|single|multi|render|by|should|must|will|all|tests?)[ ]pass$"""
_PASSWORD_IN_LATIN_LETTERS = (
    r"\b(?:kennwort|senha|wachtwoord|contrasena|mot[ ]de[ ]passe|parola|haslo)"
)
_UNSPACED_PASSWORD = "密[码碼钥鑰]|口令|令牌|パスワード|비밀번호|[Пп]арол[ья]|[Cc]ontraseña"
# Every name that takes a value of its own holds one of these.
_CUES = """pass pw psw psk secret token key auth cred bearer jwt _pat pin otp salt pepper mnemonic
    phrase bcrypt cookieparser""".split()  # noqa: SIM905
_NAME_BYTES = bytes(
    b if (b < 128 and chr(b).isalnum()) or b in b"_-" else 32 for b in range(256)
).lower()
_MAX_NAME_CHARS = 80


class Name(NamedTuple):
    """A credential's name in a text, and the lowest rating at which its value is masked."""

    start: int
    end: int
    threshold: int
    words: str

    @property
    def is_plural(self) -> bool:
        return self.words.endswith(("passwords", "secrets", "api keys"))

    @property
    def is_password(self) -> bool:
        """Says whether the name speaks so clearly that plain words around it are suspect."""
        return self.threshold == PLAIN or bool(compiled(_OF_PASSWORDS).search(self.words))


@lru_cache(maxsize=4096)
def words_of(text: str) -> str:
    """Spells `dbPassword2` and `DB_PASSWORD_2` alike: "db password 2"."""
    words = compiled(r"[A-Z]?[a-z]++|(?:[A-Z](?![a-z]))++|\d++").findall(text)
    return " ".join(words).lower()


def restates(value: str, name: str) -> bool:
    """Recognises a label or another name for the thing, as in `DB_PASSWORD = "db_password"`."""
    if compiled(r"[A-Z]++(?:_[A-Z]++\d?)++").fullmatch(value):
        return True
    return {*words_of(value[:200]).split()} <= {*words_of(name).split(), "password"}


@lru_cache(maxsize=4096)
def is_fact(name: str) -> bool:
    """Says whether a name is of something that is no secret, such as a host or a token's id."""
    words = words_of(name)
    return bool(compiled(_FACT).search(words)) and not words.endswith("secret id")


@lru_cache(maxsize=4096)
def threshold_of(name: str) -> int:
    """Gives the threshold for a value that is assigned to this name."""
    words = words_of(name)
    if is_fact(name):
        return NEVER
    if not compiled(_NO_CREDENTIAL).search(words):
        is_password = rf"(?:{_PASSWORD}|\bpass|\bpin(?:[ ]code)?){_SAME_THING}"
        if compiled(is_password).search(words) or name.rpartition(" ")[2].endswith("TOKEN"):
            return PLAIN
        if compiled(rf"{_PASSWORD}s?\b|{_TOKEN}s?{_SAME_THING}").search(words):
            return MIXED
    return STRONG if compiled(rf"{_TOKEN}s?\b|keys?{_SAME_THING}").search(words) else NEVER


@lru_cache(maxsize=1024)
def threshold_near(text: str) -> int:
    """Gives the threshold for any value in a statement or a sentence with these words."""
    words = words_of(text)
    if compiled(rf"{_PASSWORD}s?\b|{_PASSWORD_IN_LATIN_LETTERS}").search(words) or re.search(
        _UNSPACED_PASSWORD, text
    ):
        return MIXED
    if compiled(_LOGGING_IN).search(words):
        return MIXED
    if compiled(rf"{_TOKEN}s?\b|{_LOGIN}").search(words) or compiled(
        r"[ ]-[uU][ ]|[\s/'\"]\.env\b"
    ).search(text):
        return STRONG
    return RANDOM if compiled(_SERVICE).search(words) else NEVER


@lru_cache(maxsize=4096)
def _is_credential(name: str) -> bool:
    return threshold_of(name) < NEVER or bool(compiled(_OF_PASSWORDS).search(words_of(name)))


def find_names(source: Source) -> Iterator[Name]:
    """Finds the names of credentials. Plain searches for their cues keep this quick."""
    text, spans = source.text, set()
    cues = source.holding(_CUES)
    names = f"{source.narrow.translate(_NAME_BYTES).decode()} " if cues else ""
    for cue in cues:
        end = 0
        while (at := names.find(cue, end)) >= 0:
            start, end = names.rfind(" ", 0, at) + 1, names.find(" ", at)
            spans.add((start, end))
    for start, end in sorted(spans):
        if end - start <= _MAX_NAME_CHARS:
            name = text[start:end]
            if name.lower() in ("key", "token", "phrase"):  # As in `api.key` and "access token".
                name = " ".join((*text[max(start - 16, 0) : start].split()[-1:], name))
            if _is_credential(name):
                yield Name(start, end, threshold_of(name), words_of(name))
    if not text.isascii():
        for unspaced in re.finditer(_UNSPACED_PASSWORD, text):
            yield Name(*unspaced.span(), PLAIN, "password")
