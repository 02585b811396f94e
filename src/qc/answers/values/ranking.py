"""Judges how well a setting fits what is wanted, and whether its line is where it is decided."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from itertools import takewhile
from math import prod
from typing import NamedTuple

from qc.answers.values import settings as forms
from qc.answers.values.candidates import weight_at
from qc.answers.values.settings import Setting, is_data
from qc.answers.values.surroundings import headers, lines_above, text_from
from qc.answers.values.wanted import Wanted, Word, parts_of, terms_in

# What a word counts for, by where it is found. A synonym counts for a share of that.
_IN_NAME, _IN_OWNER, _IN_PATH, _IN_COMMENT = 1.0, 0.8, 0.75, 0.7
_NEARBY, _IN_FILE, _MISSING = 0.3, 0.2, 0.08
_SYNONYM = 0.85
_MISSING_HINT = 0.7
# For each part of a name that neither the question nor the place explains.
_EXTRA_PART = 0.55
_NEAR_LINES = 6
_PLAIN_PARTS = (
    "default ms millis milliseconds sec secs seconds minutes hours days bytes mb kb per of in for "
    "to config value num count val k flag opt"
)
_BOUNDS = "max limit size name"
_FUNCTION = re.compile(
    r"\b(?:def|defp|fn|func|function|fun)\b|=>\s*[{(]?$|\bdo\b|^(?:if|for|while|try|switch|match)\b"
    r"|^(?!class|const \(|var \()[\w<>\[\], ]+\(.*\)(?::[^=]+| throws .*)? *\{$"
)
_DEFAULTS = re.compile(r"(?i)default|config|setting|option|\bnew\b|\bNew|init|constructor|schema")
# These override a default for one way of running the product.
_DEPLOYMENT = re.compile(r"(?i)docker|compose|deploy|charts/|k8s|\.sh$")
_SIGNATURE = re.compile(r"\b(?:def|defp|function|fun|constructor)\b[^)]*$")
_EMPTY = re.compile(r"""(?i)0|0\.0|""|\+?''|none|null|nil|undefined|false|true|""")


class Fit(NamedTuple):
    """`standing` rates the line, and `in_name` counts the words that the setting's names have.

    It `is_other` if its name seems to be that of something else. The `loose` words are only
    somewhere in the file, and the `missing` ones not even there.
    """

    setting: Setting
    score: float
    standing: float
    in_name: int
    extra_parts: int
    is_other: bool
    loose: tuple[str, ...]
    missing: tuple[str, ...]


@cache
def _stems(words: str) -> frozenset[bytes]:
    return frozenset(parts_of(words))


def _worth(word: Word, terms: frozenset[bytes]) -> float:
    return 1.0 if word.terms & terms else _SYNONYM if word.alike & terms else 0.0


def is_named_by(setting: Setting, wanted: Wanted) -> bool:
    terms = terms_in(" , ".join(setting.names))
    return any(_worth(it, terms) for it in wanted.words)


def _holds_defaults(header: str) -> bool:
    """Goes by what a block is named, and not by what it is given."""
    return bool(_DEFAULTS.search(header.removeprefix("export default").partition("(")[0]))


def _standing(setting: Setting, blocks: list[str]) -> float:
    """Rates a line as the place where a value is decided, against one that passes or resets it."""
    name, form, value = setting.names[0], setting.form, setting.value
    head = text_from(setting.file, setting.line, 1)
    before = head.partition(name)[0]
    is_empty = bool(_EMPTY.fullmatch(value.text))
    if form in (forms.FLAG, forms.FALLBACK):
        is_switch = form == forms.FLAG and value.text.lower() in ("true", "false")
        return 0.4 if is_empty and not is_switch else 0.9
    if is_data(setting.file):
        return 0.6 if _DEPLOYMENT.search(setting.file.path) else 0.9
    if form == forms.RESULT:
        return 0.9 if "default" in name.lower() else 0.5
    if form == forms.ARGUMENT:
        return 0.35
    opener = blocks[0] if blocks and not before.strip(" \t$") else before
    if form == forms.ASSIGNED and _SIGNATURE.search(opener) and "(" in opener:
        return 0.3 if is_empty else 0.75
    is_local = any(_FUNCTION.search(it) for it in blocks) or bool(_FUNCTION.search(before))
    is_constant = name.isupper() or bool(re.search(r"\b(?:static|final) ", before))
    if is_constant or (not is_local and "(" not in before and form == forms.ASSIGNED):
        return 0.5 if is_empty and blocks and not is_constant else 1.0
    if any(map(_holds_defaults, (before, *blocks[:3]))):
        return 0.4 if is_empty else 0.8
    is_field = bool(re.search(r"self\.|this[.-]|@$|\bconst ", before))
    is_guarded = bool(blocks) and blocks[0].startswith("if") and name in blocks[0]
    return 0.1 if is_empty else 0.75 if is_guarded else 0.6 if is_field or not is_local else 0.45


@lru_cache(maxsize=1 << 10)
def _path_terms(path: str) -> frozenset[bytes]:
    names = (path.rpartition(".")[0] or path).split("/")
    return frozenset().union(*map(terms_in, names))


def _accounted(setting: Setting, word: Word, blocks: list[str]) -> float:
    """Rates the best place in which a word is found: the name, then ever further from it."""
    file, line = setting.file, setting.line
    if worth := _worth(word, terms_in(" , ".join(setting.names))):
        return _IN_NAME * worth
    head = text_from(file, line, 1)
    owners = (head.partition(setting.names[0])[0], *blocks)
    if worth := max(_worth(word, terms_in(it)) for it in owners):
        return _IN_OWNER * worth
    if not word.is_kind and (worth := _worth(word, _path_terms(file.path))):
        return _IN_PATH * worth
    if word.is_kind or word.is_hint:
        return _MISSING
    if worth := _worth(word, terms_in(f"{lines_above(file, line)} {head} {setting.text}")):
        return _IN_COMMENT * worth
    shapes = [
        it for term in word.terms for it, _ in file.index.searcher.lines_with(term, file.number)
    ]
    distance = min((abs(it - line) for it in shapes), default=None)
    return _MISSING if distance is None else _NEARBY if distance <= _NEAR_LINES else _IN_FILE


def _manner(setting: Setting, wanted: Wanted) -> float:
    """Weighs the small signs that a setting is the one that was meant."""
    spelled = " ".join(setting.names).lower()
    is_default = "default" in spelled or setting.value.is_fallback
    factor = 0.8 if wanted.is_default and not is_default else 1.0
    if not wanted.name:
        # Only the stem ties "log" to "logging", and a table is less often meant than one value.
        factor *= 1.0 if any(it.text.removesuffix("s") in spelled for it in wanted.words) else 0.8
        factor *= 0.6 if setting.value.text[:1] in "[{" or setting.form == forms.COMPUTED else 1.0
    return factor


def judged(setting: Setting, wanted: Wanted) -> Fit:
    file, line = setting.file, setting.line
    blocks = [text for _, text in headers(file, line)]
    found = {it: _accounted(setting, it, blocks) for it in wanted.words}
    worths = [max(worth, _MISSING_HINT) if it.is_hint else worth for it, worth in found.items()]
    asked = _stems(_PLAIN_PARTS).union(*(it.terms | it.alike for it in wanted.words))
    path = _path_terms(file.path)
    extra = 0.0 if wanted.name else min(_extra(it, asked, path) for it in setting.names)
    standing = _standing(setting, blocks)
    score = prod(worths) * _EXTRA_PART**extra * standing * weight_at(file, line) ** 0.6
    needed = {it.text: worth for it, worth in found.items() if not it.is_hint}
    # A name may have another word in place of one that was asked, or end in another noun.
    is_replaced = extra >= 1 and min(needed.values(), default=1) <= _IN_OWNER
    is_in_comment = max(needed.values(), default=1) <= _IN_COMMENT
    has_head = any(_has_head(it, asked) for it in setting.names)
    return Fit(
        setting,
        score * _manner(setting, wanted),
        standing,
        in_name=sum(worth > _IN_OWNER for worth in found.values()),
        extra_parts=int(extra),
        is_other=not wanted.name and (is_replaced or is_in_comment or not has_head),
        loose=tuple(it for it, worth in needed.items() if _MISSING < worth <= _NEARBY),
        missing=tuple(it for it, worth in needed.items() if worth == _MISSING),
    )


def _has_head(name: str, asked: frozenset[bytes]) -> bool:
    """Says whether the noun that a name ends in was asked for: `PANE_HEIGHT` is not "panes"."""
    before_unit = takewhile(b"per".__ne__, parts_of(name))  # as in `ROWS_PER_PAGE`
    parts = [it for it in before_unit if it not in _stems(f"{_PLAIN_PARTS} {_BOUNDS}")]
    return not parts or parts[-1] in asked or any(parts[-1] in it for it in asked & terms_in(name))


def _extra(name: str, asked: frozenset[bytes], path: frozenset[bytes]) -> float:
    """Counts the parts of a name that were not asked for. Some say little that is new."""
    parts = [it for it in parts_of(name) if it not in asked]
    joined = terms_in(name) - frozenset(parts_of(name))
    parts = [it for it in parts if not any(it in whole for whole in joined & asked)]
    return sum(0.4 if it in path or it in _stems(_BOUNDS) else 1 for it in parts)
