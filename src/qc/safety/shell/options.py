"""Sorts a program's arguments into options and operands, against a table of its safe options."""

from __future__ import annotations

import re
from functools import cached_property

from qc.safety.shell.syntax import Expansion, may_become_option

_BARE, _VALUED, _ATTACHED = range(3)
_OPTION = re.compile(r"-(?!\d*$|\d+ \w+$).")
_TAKE_ANY_VALUE = ("-e", "--regexp")


class SplitArguments:
    """Holds a program's options and operands.

    `safe` says that every option is in the table, whatever the expansions turn out to be.

    `mixed` says that an option follows an operand. BSD programs take it for another operand.
    """

    __slots__ = ("mixed", "operands", "options", "safe")

    def __init__(self) -> None:
        self.options: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.safe = True
        self.mixed = False

    def has(self, *names: str) -> bool:
        return not self.options.keys().isdisjoint(names)

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.options.get(name, ())]


class SafeOptions:
    """Lists the options with which a program only reads.

    `short` is as for getopt: `n:` takes a value, `n::` takes only an attached one, and `#` allows a
    number, as in `-20`. In `long`, `name=` takes a value, and any other name takes one only after
    `=`. Abbreviations count as unknown options.

    `harmless`: none of the program's options writes, so a variable or glob may expand to any.
    `leading`: options end at the first operand, as they do for `env` or `nice`. `standard`: every
    implementation treats the words after `--` as operands. Otherwise those must not look like
    options, since to unzip, for one, `--` only negates the next option.
    """

    def __init__(
        self,
        short: str = "",
        long: str = "",
        *,
        harmless: bool = False,
        leading: bool = False,
        standard: bool = False,
    ) -> None:
        self._short, self._long = short, long
        self._harmless, self._leading, self._standard = harmless, leading, standard

    @cached_property
    def _kinds(self) -> dict[str, int]:
        kinds = {
            f"--{name.rstrip('=')}": _VALUED if name.endswith("=") else _BARE
            for name in self._long.split()
        }
        for at, letter in enumerate(self._short):
            if letter != ":":
                colons = self._short[at + 1 : at + 3]
                kind = _ATTACHED if colons == "::" else _VALUED if colons[:1] == ":" else _BARE
                kinds.update({f"-{each}": kind for each in letter.replace("#", "0123456789")})
        return kinds

    def scan(self, words: list[str]) -> SplitArguments:
        found = SplitArguments()
        rest = iter(words)
        for word in rest:
            if word[:1] != "-" or word == "-":
                found.operands.append(word)
                if type(word) is not str:
                    self._vet_expansion(word, found)
                if self._leading:
                    found.operands += rest
            elif word == "--" and type(word) is str:
                operands = list(rest)
                found.operands += operands
                self._vet_operands(operands[:1] if self._leading else operands, found)
            elif self._harmless and type(word) is not str:
                continue
            else:
                found.mixed = bool(found.operands)
                if (name := self._read_option(word, found)) and (
                    value := next(rest, None)
                ) is not None:
                    found.options[name].append(value)
                    self._vet_value(name, value, found)
        return found

    def _vet_operands(self, words: list[str], found: SplitArguments) -> None:
        if not (self._harmless or self._standard):
            found.safe &= not any(may_become_option(w) or w.startswith("-") for w in words)

    def _vet_value(self, name: str, value: str, found: SplitArguments) -> None:
        if isinstance(value, Expansion) and value.many:
            self._vet_expansion(value, found)
            found.safe &= not self._leading  # it would shift the wrapped command
        elif not self._leading and name not in _TAKE_ANY_VALUE:
            # Where an implementation takes no value here, it would take this for an option.
            self._vet_expansion(value, found)
            found.safe &= self._harmless or not _OPTION.match(value)

    def _vet_expansion(self, word: str, found: SplitArguments) -> None:
        if not self._harmless and may_become_option(word):
            found.safe = False

    def _read_option(self, word: str, found: SplitArguments) -> str | None:
        """Records the options in one word. Returns the one whose value is the next word, if any."""
        kinds = self._kinds
        if word[1] == "-":
            name, equals, _ = word.partition("=")
            kind = kinds.get(name)
            found.safe &= kind is not None
            found.options.setdefault(name, [])
            start = len(name) + 1 if equals else 0
        else:
            start = 0
            for at in range(1, len(word)):
                name = "-" + word[at]
                kind = kinds.get(name)
                found.options.setdefault(name, [])
                if kind is None:
                    found.safe = False
                elif kind != _BARE:
                    start = at + 1 if at + 1 < len(word) else 0
                    break
        if isinstance(word, Expansion):
            # An empty expansion would leave a short option to take the next word instead.
            settled = start and len(word.prefix) >= start + (word[1] != "-")
            found.safe &= bool(settled)
            found.options[name].append(Expansion(word[start:], word.prefix[start:], word.many))
        elif start:
            found.options[name].append(word[start:])
        elif kind == _VALUED:
            return name
        return None
