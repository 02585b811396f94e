"""Reads a topic in plain words, and measures how well a commit's message says it."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from qc.answers.question.arguments import whole_stem
from qc.base.english.lexicon import FUNCTION_WORDS, word_set

ADDING, REMOVING, FIXING, SWITCHING, UPGRADING, RENAMING, REVERTING = (
    "add", "remove", "fix", "switch", "upgrade", "rename", "revert",
)  # fmt: skip
_FORMS = {
    ADDING: "add adds added adding introduce introduces introduced implement implements "
    "implemented create creates created feat feature support supports new initial allow enable",
    REMOVING: "remove removes removed removing removal drop drops dropped dropping delete deletes "
    "deleted rid kill killed retire retired rip ripped purge eliminate stop stopped",
    FIXING: "fix fixes fixed fixing bugfix hotfix resolve resolves resolved solve solved repair "
    "repaired correct corrected prevent prevents avoid avoids patched address addressed",
    SWITCHING: "switch switches switched switching migrate migrates migrated migration replace "
    "replaces replaced convert converted port ported adopt adopted use using swap swapped",
    UPGRADING: "upgrade upgrades upgraded bump bumps bumped update updates updated",
    RENAMING: "rename renames renamed renaming move moves moved",
    REVERTING: "revert reverts reverted undo undid rollback",
}
VERBS = {form: verb for verb, forms in _FORMS.items() for form in forms.split()}
# These say what sort of thing the topic is, and a message may well put it otherwise.
_GENERIC = word_set(
    "support feature functionality code logic bug issue problem stuff thing things related "
    "option flag setting command commit commits change changes dependency library package crate "
    "gem module ability capability integration handling implementation method function "
    "check guard"
)
_SLIGHT = FUNCTION_WORDS | word_set("being getting get gets got caused causing")
_WORD = re.compile(r"\d+(?:\.\d+)+|[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SHORTEST_ROOT = 3
MAX_WORDS = 8


@lru_cache(maxsize=1 << 12)
def stem(word: str) -> str:
    if not word.isalpha():
        return word.removeprefix("v").removesuffix(".0")
    return whole_stem(word).decode(errors="replace") or word


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.replace("'", "").lower())


def content_words(text: str) -> list[str]:
    return [it for it in words_of(text) if it not in _SLIGHT]


@lru_cache(maxsize=64)
def _forms_of(root: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9])v?({re.escape(root)}(?:[a-z]*|(?:\.0)?(?!\d)))(?!\d)")


class Word(NamedTuple):
    """`root` is how all its forms begin, which is what git is asked for."""

    typed: str
    stem: str
    root: str

    def is_in(self, text: str) -> bool:
        """Says whether a text has a form of it, alone or as a part of a name."""
        if self.root not in (lower := text.lower()):
            return False
        if f" {self.typed} " in f" {lower} ":
            return True
        return self._has_form(lower) or self._has_form(_HUMP.sub(" ", text).lower())

    def _has_form(self, text: str) -> bool:
        return any(stem(form) == self.stem for form in _forms_of(self.root).findall(text))


class Phrase:
    """A topic's telling `words`. The others are `generic`."""

    def __init__(self, text: str) -> None:
        typed = content_words(text)
        telling = [it for it in typed if it not in _GENERIC] or typed
        self.text, self.typed = text, telling[:MAX_WORDS]
        self.words = list({stem(it): _word(it) for it in self.typed}.values())
        self.generic = [_word(it) for it in typed if it not in telling]
        self.stems = {it.stem for it in (*self.words, *self.generic)}

    @cached_property
    def joined(self) -> re.Pattern[str]:
        """Matches the words in a row, as prose or any style of name would write them."""
        return re.compile(r"[a-z]{0,3}[-_ ./]?".join(re.escape(it.root) for it in self.words), re.I)

    def is_object_of(self, verb: str, subject: str) -> bool:
        """Says whether the subject does this to the topic itself, and not to a part of it."""
        stems = {it.stem for it in self.words}
        for clause in re.split(r"[,;(\[]| and | [-+&—] ", _HUMP.sub(" ", subject) + "," + subject):
            words = words_of(clause)
            places = [at for at, it in enumerate(words) if stem(it) in stems]
            if not places:
                continue
            before = [it for it in words[: places[0]] if it not in _GENERIC or it in VERBS]
            before = [it for it in before if it not in ("the", "a", "an", "all")]
            if before[-1:] in (["for"], ["of"]):  # "Add support for X", but not "Add docs for X".
                before = before[:-1] if VERBS.keys() & before[-2:-1] else []
            after = [it for it in words[places[-1] + 1 :][:2] if it not in _GENERIC]
            is_whole = not after or after[0] in FUNCTION_WORDS or after[0] in VERBS
            near = [*before[-2:], *after[:1]]
            if is_whole and verb in map(VERBS.get, near) and not _LINKS.intersection(before[-1:]):
                return True
        return False


_LINKS = word_set("in to from on with when")


def _word(typed: str) -> Word:
    root = own = stem(typed)
    while not typed.startswith(root) and typed.isalpha():
        root = root[:-1]
    return Word(typed, own, root if len(root) >= _SHORTEST_ROOT or not typed.isalpha() else typed)
