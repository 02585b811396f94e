"""Mends a slip in one of the words that actions are asked with, such as "whre" or "mentoin"."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from qc.planning.tokens import Token

_SHORTEST = 3
# In a shorter word, another letter most often makes another word: "tides" and "times".
_SHORTEST_CHANGED = 7


def _is_one_edit(typed: str, word: str) -> bool:
    """Says whether a letter was added, dropped, swapped with the next, or changed."""
    pairs = enumerate(zip(typed, word, strict=False))
    at = next((at for at, (a, b) in pairs if a != b), min(len(typed), len(word)))
    if len(typed) != len(word):
        longer, shorter = (typed, word) if len(typed) > len(word) else (word, typed)
        return longer[at + 1 :] == shorter[at:]
    is_swap = typed[at : at + 2] == word[at : at + 2][::-1] and typed[at + 2 :] == word[at + 2 :]
    return is_swap or (len(word) >= _SHORTEST_CHANGED and typed[at + 1 :] == word[at + 1 :])


class Vocabulary:
    """Holds the `words` of actions, the commonest first, and other words that are `no_slips`."""

    def __init__(self, words: Iterable[str], no_slips: Iterable[str] = ()) -> None:
        self.words = {word: rank for rank, word in enumerate(words)}
        self._no_slips = frozenset(no_slips)
        self.mended = lru_cache(maxsize=4096)(self._mend)

    @cached_property
    def _by_letter(self) -> dict[tuple[str, int], list[str]]:
        groups: dict[tuple[str, int], list[str]] = {}
        for word in self.words:
            groups.setdefault((word[0], len(word)), []).append(word)
        return groups

    def words_of(self, tokens: Sequence[Token]) -> list[str]:
        """Mends each token's word. A capital within the sentence marks a name, which is left."""
        return [
            it.word if at and it.typed[:1].isupper() else self.mended(it.word)
            for at, it in enumerate(tokens)
        ]

    def _mend(self, typed: str) -> str:
        if typed in self.words or typed in self._no_slips:
            return typed
        if len(typed) < _SHORTEST or not (typed.isascii() and typed.isalpha()):
            return typed
        # People seldom get the first letter wrong, but they do swap it with the second.
        near = [it for it in (typed[1] + typed[0] + typed[2:],) if it in self.words]
        for length in range(max(len(typed) - 1, _SHORTEST), len(typed) + 2):
            alike = self._by_letter.get((typed[0], length), ())
            near += [word for word in alike if _is_one_edit(typed, word)]
        return min(near, key=self.words.__getitem__, default=typed)
