"""Weighs a place by how likely it is to be where someone wrote about a subject."""

import re
from collections.abc import Sequence

from qc.answers.findings import Inquiry
from qc.answers.mentions.phrase import Phrase, fold
from qc.answers.relations.sources import SourceFile
from qc.base.conventions import VENDORED
from qc.base.english.lexicon import word_set
from qc.base.formats import segment as f
from qc.base.nearness import nearness
from qc.index.kinds import DATA, TRANSLATION
from qc.index.symbols import Symbol

_BY_KIND = {
    "doc": 1.0, "changelog": 0.45, "source": 0.3, "header": 0.3, "script": 0.25, "config": 0.2,
    "markup": 0.2, "example": 0.15, "test": 0.12, "data": 0.02, "translation": 0.01,
}  # fmt: skip
# A document's text has the role of a comment, and its headings that of a name's part.
_IN_PROSE = {f.NAME_PART: 2.0}
_IN_CODE = {f.COMMENT: 1.0, f.STRING: 0.45, f.NAME: 0.45, f.NAME_PART: 0.4, f.IMPORT: 0.15}
_OTHER_CODE = 0.3
BY_ROLE = [
    [
        _BY_KIND[kind]
        * (
            _IN_PROSE.get(it, 1.0)
            if kind in ("doc", "changelog")
            else _IN_CODE.get(it, _OTHER_CODE)
        )
        for it in range(1 << f.ROLE_BITS)
    ]
    for kind in f.FILE_KINDS
]
TABLE = [weight for row in BY_ROLE for weight in row]

_NAMED_AFTER_IT = 2.0
_IN_A_LINK = 0.4
_SECOND_HAND = 0.3
_DECISION, _WANTED_DECISION = 1.3, 4.0
_SECOND_HAND_FOLDERS = VENDORED | word_set("archive archived old obsolete generated dist")
_DECISION_FOLDERS = word_set("adr adrs decision decisions rfc rfcs")
_DECIDING = ("decid", "decision", "agreed", "settled", "chose", "verdict", "going with")
_ASKING = ("deci", "agree", "settle", "chose", "choose", "conclu")
_OPEN_LINK = re.compile(r"(?://|\]\()\S*$")


def asks_for_a_decision(said: Sequence[str]) -> bool:
    return any(word.startswith(_ASKING) for word in said)


def _decides(text: str) -> bool:
    return any(map(text.lower().__contains__, _DECIDING))


def is_incidental(file: SourceFile) -> bool:
    return file.kind in (DATA, TRANSLATION)


def of_line(line: str, before: str, wants_a_decision: bool) -> float:
    """Lowers an address or a table of contents, and raises a decision."""
    if "](#" in line or (before[-1:] != " " and _OPEN_LINK.search(before[-200:])):
        return _IN_A_LINK
    return 1.0 if not _decides(line) else _WANTED_DECISION if wants_a_decision else _DECISION


def of_heading(section: Symbol | None) -> float:
    return _WANTED_DECISION if section and _decides(section.name) else 1.0


def of_file(file: SourceFile, phrase: Phrase, inquiry: Inquiry, wants_a_decision: bool) -> float:
    *folders, name = fold(file.path).split("/")
    weight = nearness(file.path, inquiry.sources.folder)
    if phrase.anchor in name and any(phrase.matches(name)):
        weight *= _NAMED_AFTER_IT
    if not _SECOND_HAND_FOLDERS.isdisjoint(folders):
        weight *= _SECOND_HAND
    if "decision" in name or not _DECISION_FOLDERS.isdisjoint(folders):
        weight *= _WANTED_DECISION if wants_a_decision else _DECISION
    return weight
