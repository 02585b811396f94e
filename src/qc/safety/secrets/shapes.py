"""Finds the secrets that need no context: a private key, a vendor's token, a long random string."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from qc.safety.secrets.source import MESSAGE, Source
from qc.safety.secrets.values import Span, compiled, is_random

_PRIVATE_KEY = r"""-----BEGIN[A-Z0-9 ]{0,30}PRIVATE[ ]KEY[A-Z ]{0,8}-----
    (?P<body>(?s:.*?))(?:-----END[A-Z0-9 ]{0,50}-----|\Z)"""
_VENDOR_TOKEN = r"""(?<![A-Za-z0-9])(?:
    (?:gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|cbt|oas|sa)[_-]|xox[abceoprs]-|xapp-|npm_|pypi-|hf_
     | do[opr]_v1_|shp(?:at|ss|ca|pa)_|whsec_|[sr]k_(?:live|test|prod)_|sk-|gsk_|xai-|r8_|pplx-
     | lin_api_|ntn_|sbp_|sntry[su]_|dckr_pat_|tskey-|hv[sb]\.|ya29\.|GOCSPX-|AGE-SECRET-KEY-|ATATT
     | PMAK-|SG\.|xkeysib-|rubygems_|pscale_|sq0(?:atp|csp)-|sha256~)
    [\w-]{16,}+(?:\.[\w-]{16,}+)*+
  | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{30,}+ | \d{8,10}:AA[\w-]{30,}+ | dapi[a-f\d]{32}\b
  | eyJ[\w-]{8,}+(?:\.[\w-]++){0,4}+ )"""
_NAME = r"[a-z]{2,6}(?:[_-][a-z]{1,12}){2,}"
_RANDOM_RUNS = (
    r"(?<![A-Za-z0-9+])[A-Za-z0-9+]{32,}+={0,2}",
    r"(?<![\w+/.-])[A-Za-z0-9+/]{40,}+={0,2}(?![\w.-])",
)
# What is as random as a key, but public: a checksum or a nonce, a certificate, or an attachment.
_PUBLIC_LABEL = r"""(?i:(?:nonce|opaque|etag|checksum|integrity)\W{1,4}|sha\d{1,3}-|h1:)[\w+/]*+$"""
_PUBLIC_BLOCK = r"""(?:-----BEGIN[ ](?:CERTIFICATE|(?:\w++[ ])?PUBLIC[ ]KEY)[A-Z ]*+-----
    | Content-Transfer-Encoding:[ ]base64.*+(?:\n[\w-]++:.*+|\n[ \t]++\S.*+){0,8}+)
    (?:\s++[A-Za-z0-9+/=]{40,}+)++"""
_BLOCK_CUES = ("-----begin", "encoding: base64")
_TOKEN_BYTES = bytes(b < 128 and (chr(b).isalnum() or b in b"_-+/.:~") for b in range(256))
_LONG_RUN = b"\1" * 20
_MAX_REMEMBERED_CHARS = 200


def _private_keys(source: Source) -> Iterator[Span]:
    """Finds key blocks. Code that only mentions their first line holds none."""
    for block in compiled(_PRIVATE_KEY).finditer(source.text):
        if source.syntax == MESSAGE or re.search(r"[\w+/]{40}", block["body"][:400]):
            yield block.span()


def _in_run(run: str) -> tuple[tuple[Span, bool], ...]:
    """Finds tokens and random strings, each with whether it is a vendor's."""
    tokens = compiled(_VENDOR_TOKEN).finditer(run)
    found = [(token.span(), True) for token in tokens if not compiled(_NAME).fullmatch(token[0])]
    for pattern in _RANDOM_RUNS if len(run) >= 32 and not run.islower() else ():
        found += [(it.span(), False) for it in compiled(pattern).finditer(run) if is_random(it[0])]
    return tuple(found)


# Most runs are paths, and the same ones come again and again.
_in_short_run = lru_cache(maxsize=8192)(_in_run)


def find(source: Source) -> Iterator[Span]:
    text = source.text
    if "PRIVATE KEY" in text:
        yield from _private_keys(source)
    members = bytearray(source.narrow.translate(_TOKEN_BYTES)) + b"\0"
    if _LONG_RUN not in members:
        return
    for block in compiled(_PUBLIC_BLOCK).finditer(text) if source.holding(_BLOCK_CUES) else ():
        members[block.start() : block.end()] = bytes(len(block[0]))
    end = 0
    while (start := members.find(_LONG_RUN, end)) >= 0:
        end = members.find(0, start)
        run = text[start:end] + "=" * (text.startswith("=", end) + text.startswith("==", end))
        search = _in_short_run if len(run) <= _MAX_REMEMBERED_CHARS else _in_run
        for (first, last), is_vendors in search(run):
            if is_vendors or not compiled(_PUBLIC_LABEL).search(source.before(start + first, 100)):
                yield start + first, start + last
