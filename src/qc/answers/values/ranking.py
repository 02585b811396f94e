"""Judges how well a setting fits what is wanted, and whether its line is where it is decided."""

from __future__ import annotations

import re
from functools import cache
from math import prod
from typing import NamedTuple

from qc.answers.values import settings as forms
from qc.answers.values.candidates import weight_of
from qc.answers.values.settings import Setting, is_data
from qc.answers.values.surroundings import headers, is_in_tests, lines_above, text_from
from qc.answers.values.wanted import Wanted, Word, parts_of, terms_in
from qc.index.kinds import TEST

# What a word counts for, by where it is found. A synonym counts for a share of that.
_IN_NAME, _IN_OWNER, _IN_PATH, _IN_COMMENT, _NEARBY, _MISSING = 1.0, 0.8, 0.75, 0.7, 0.3, 0.08
_SYNONYM = 0.85
_MISSING_HINT = 0.6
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
_SIGNATURE = re.compile(r"\b(?:def|defp|function|fun|constructor)\b[^)]*$")
_EMPTY = re.compile(r"""(?i)0|0\.0|""|\+?''|none|null|nil|undefined|false|true|""")


class Fit(NamedTuple):
    """`cover` says how well the worst word is accounted for, and `standing` rates the line."""

    setting: Setting
    score: float
    cover: float
    standing: float
    extra_parts: int = 0
    missing: tuple[str, ...] = ()


@cache
def _stems(words: str) -> frozenset[bytes]:
    return frozenset(parts_of(words))


def _worth(word: Word, terms: frozenset[bytes]) -> float:
    return 1.0 if word.terms & terms else _SYNONYM if word.alike & terms else 0.0


def is_named_by(setting: Setting, wanted: Wanted) -> float:
    """Counts the words in a setting's names, which is cheaper than judging it."""
    terms = terms_in(" , ".join(setting.names))
    return sum(_worth(it, terms) * (0.5 if it.is_hint else 1) for it in wanted.words)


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
        return 0.9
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
    if any(map(_DEFAULTS.search, (before, *blocks[:3]))):
        return 0.4 if is_empty else 0.8
    is_field = bool(re.search(r"self\.|this[.-]|@$|\bconst ", before))
    is_guarded = bool(blocks) and blocks[0].startswith("if") and name in blocks[0]
    return 0.1 if is_empty else 0.75 if is_guarded else 0.6 if is_field or not is_local else 0.45


def judged(setting: Setting, wanted: Wanted) -> Fit:
    file, line = setting.file, setting.line
    blocks = [text for _, text in headers(file, line)]
    head = text_from(file, line, 1)
    names = terms_in(" , ".join(setting.names))
    owners = terms_in(head.partition(setting.names[0])[0]).union(*map(terms_in, blocks))
    path = terms_in(file.path.rpartition(".")[0] or file.path).union(
        *map(terms_in, file.path.split("/")[:-1])
    )
    places = (
        (_IN_NAME, names),
        (_IN_OWNER, owners),
        (_IN_PATH, path),
        (_IN_COMMENT, terms_in(f"{lines_above(file, line)} {head} {setting.text}")),
        (_NEARBY, terms_in(text_from(file, max(line - _NEAR_LINES, 1), 2 * _NEAR_LINES))),
    )
    found = {it: max(worth * _worth(it, terms) for worth, terms in places) for it in wanted.words}
    worths = [max(worth, _MISSING) for it, worth in found.items() if not it.is_hint]
    hints = [max(_worth(it, names), _MISSING_HINT) for it in wanted.words if it.is_hint]
    asked = _stems(_PLAIN_PARTS).union(*(it.terms | it.alike for it in wanted.words))
    extra = 0.0 if wanted.name else min(_extra(it, asked, path) for it in setting.names)
    standing = _standing(setting, blocks)
    weight = weight_of(file) * (0.06 if file.kind != TEST and is_in_tests(file, line) else 1)
    score = prod(worths + hints) * _EXTRA_PART**extra * standing * weight**0.6
    if wanted.is_default and not (b"default" in names or setting.value.is_fallback):
        score *= 0.8
    if not wanted.name:
        spelled = " ".join(setting.names).lower()
        # Only the stem ties "log" to "logging", and a table is less often meant than one value.
        score *= 1.0 if any(it.text.removesuffix("s") in spelled for it in wanted.words) else 0.8
        score *= 0.6 if setting.value.text[:1] in "[{" else 1.0
    missing = tuple(it.text for it, worth in found.items() if worth <= _NEARBY and not it.is_hint)
    return Fit(setting, score, min(worths, default=1.0), standing, int(extra), missing)


def _extra(name: str, asked: frozenset[bytes], path: frozenset[bytes]) -> float:
    """Counts the parts of a name that were not asked for. Some say little that is new."""
    parts = [it for it in parts_of(name) if it not in asked]
    joined = terms_in(name) - frozenset(parts_of(name))
    parts = [it for it in parts if not any(it in whole for whole in joined & asked)]
    return sum(0.4 if it in path or it in _stems(_BOUNDS) else 1 for it in parts)
