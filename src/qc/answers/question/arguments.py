"""Extracts what to search for from a question, by rule: paths, symbols, quoted texts and terms."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from qc.answers.question import cues as c
from qc.answers.question.synonyms import IRREGULAR_VERBS
from qc.base.english.chunks import FLAG, PATH, QUOTE, SYMBOL, WORD, read_chunk, split_quotes
from qc.index.tokeniser import tokenise

# Only the two ends of a long paste are read, since the request is at one of them.
HEAD_CHARACTERS = 6000
TAIL_CHARACTERS = 2000
MAX_WORDS_IN_A_NAME = 4

_WEAK = 0.3
_PART_OF_SYMBOL = 0.35
SCOPE_WORDS = frozenset(("in", "under", "inside", "within", "below"))
_FOLDER_WORDS = frozenset(("folder", "directory", "dir"))
_BEFORE_LIKE = frozenset(("would", "id", "look", "looks", "something"))
_BRITISH = re.compile(r"(?<=...[iy])s(?=(e[sdr]?|ers|ing|ations?)$)|(?<=...o)u(?=r(s|ed|ing)?$)")


class Term:
    """Holds a stem to search for, and the `word` that was typed.

    `type` is the word's type from `chunks`. `whole` says that the stem is a whole identifier, not a
    part. `joins` is the stem of the previous word and this one run together ("threadpool"). `base`
    is the stem of its plain form, if that differs: "send" for "sent", "color" for "colour".
    """

    __slots__ = ("base", "joins", "stem", "type", "weight", "whole", "word")

    def __init__(self, stem: bytes, word: str, type: str, weight: float, whole: bool) -> None:
        self.stem, self.word, self.type, self.weight, self.whole = stem, word, type, weight, whole
        self.base = self.joins = b""

    def __repr__(self) -> str:
        return f"Term({self.stem!r}, {self.type}, {self.weight})"


class Arguments(NamedTuple):
    """Holds what a prompt asks to search for.

    `symbols` are as typed, qualified or not. `attached` are the paths that had a leading "@".
    `subject` is the plain words that remain once those such as "where is" are removed.
    """

    text: str
    terms: tuple[Term, ...]
    subject: tuple[str, ...]
    symbols: tuple[str, ...]
    paths: tuple[str, ...]
    attached: tuple[str, ...]
    quotes: tuple[str, ...]
    scope: str
    cues: frozenset[str]


class Framing(NamedTuple):
    """Holds what a plan knows of a question: its cues, and the words that only ask."""

    cues: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    # Kinds of file that the question speaks of, but does not ask for.
    subjects: frozenset[str] = frozenset()


_UNFRAMED = Framing()


def stems_of(text: str) -> list[tuple[bytes, ...]]:
    """Returns the terms of each word in the text."""
    return [terms for _, _, terms in tokenise(text.encode("utf-8", "replace")) if terms]


@lru_cache(maxsize=1 << 12)
def whole_stem(name: str) -> bytes:
    """Returns the index term for the last part of a qualified name, taken whole."""
    words = stems_of(name)
    return words[-1][-1] if words else b""


def last_name(symbol: str) -> str:
    return symbol.replace("::", ".").replace("#", ".").rpartition(".")[2]


def main_symbol(arguments: Arguments) -> str:
    """Finds the symbol that is asked about.

    A name may be typed as code, or be all that is left of the question: "the Timeout class".
    """
    subject = [word for word in arguments.subject if word.lower() not in c.WEAK_WORDS]
    if arguments.symbols:
        return arguments.symbols[0] if len(subject) + len(arguments.symbols) <= 3 else ""
    names = [*(subject or arguments.subject), *arguments.quotes]
    most = MAX_WORDS_IN_A_NAME if c.DEFINITION in arguments.cues else 1
    name = "_".join(names)
    return name if len(names) <= most and name.isidentifier() and not arguments.paths else ""


def asks_within_a_file(arguments: Arguments) -> bool:
    """Tells whether its one path is where to look, as in "the retry loop in client.py"."""
    if len(arguments.paths) != 1 or not (
        arguments.subject or arguments.symbols or arguments.quotes
    ):
        return False
    before = arguments.text.rpartition(arguments.paths[0])[0].rstrip("`'\"@").lower().split()
    return bool(before) and before[-1] in SCOPE_WORDS and c.FILE not in arguments.cues


def _chunks(text: str) -> list[tuple[str, str]]:
    found = []
    for piece, quoted in split_quotes(text):
        if quoted and piece.strip():
            kind, chunk = read_chunk(piece.strip())
            is_name = kind != WORD and " " not in chunk
            found.append((kind, chunk) if is_name else (QUOTE, piece.strip()))
            continue
        if not piece.isascii():
            for frame in c.UNSPACED_FRAME:
                piece = piece.replace(frame, " ")
            piece = "".join(
                f" {b}" if (a >= "\u2e80") != (b >= "\u2e80") else b
                for a, b in zip(f" {piece}", piece, strict=False)
            )
        found += [chunk for chunk in map(read_chunk, piece.split()) if chunk[1]]
    return found


def _spelled(chunks: list[tuple[str, str]]) -> list[str]:
    """Gives each plain word in lower case, and a mark for any other chunk."""
    return [
        text.lower().replace("'", "").replace("’", "") if kind == WORD else "@"
        for kind, text in chunks
    ]


def _examples(words: list[str]) -> range:
    """Finds the examples in "sizes like 10M or 2G", which the code need not have."""
    for at, pair in enumerate(pairwise(words)):
        is_like = pair[1] == "like" and pair[0] not in _BEFORE_LIKE
        if at and (is_like or pair == ("such", "as")):
            first = at + 2
            is_list = not {"or", "and"}.isdisjoint(words[first + 1 : first + 2])
            return range(first, first + (3 if is_list else 1))
    return range(0)


def _scope(chunks: list[tuple[str, str]], words: list[str]) -> tuple[str, set[int]]:
    """Finds a scope, such as "under src/api" or "in the api folder", and the chunks that say so."""
    for at, (kind, text) in enumerate(chunks):
        before = [word for word in words[max(at - 2, 0) : at] if word != "the"][-1:]
        if not before or before[0] not in SCOPE_WORDS or "." in text.rpartition("/")[2][1:]:
            continue
        is_called_folder = not _FOLDER_WORDS.isdisjoint(words[at + 1 : at + 2])
        if kind == PATH or (is_called_folder and words[at] not in c.FRAME_WORDS):
            return text.lstrip("@").removeprefix("./").strip("/"), {at, at + is_called_folder}
    return "", set()


def _american(word: str) -> str:
    """Spells "normalises" or "colour" as most code does."""
    return _BRITISH.sub(lambda found: "z" * (found[0] == "s"), word)


class _Terms(dict[bytes, Term]):
    def add(self, stem: bytes, word: str, kind: str, weight: float, whole: bool = False) -> Term:
        term = self.get(stem)
        if term is None:
            term = self[stem] = Term(stem, word, kind, weight, whole)
        else:
            term.weight, term.whole = max(term.weight, weight), term.whole or whole
        return term

    def add_chunk(self, kind: str, text: str, most: float) -> None:
        raw = (text.replace("-", "_") if kind in (PATH, FLAG) else text).encode("utf-8", "replace")
        for start, end, stems in tokenise(raw):
            word = raw[start:end].decode()
            is_frame = kind in (WORD, QUOTE) and word.lower() in c.FRAME_WORDS
            weight = _WEAK if is_frame or (kind == WORD and word.lower() in c.WEAK_WORDS) else most
            if not stems or (is_frame and kind == WORD):
                continue
            if word.isascii():
                for stem in stems[:-1]:
                    self.add(stem, word, kind, _PART_OF_SYMBOL)
                term = self.add(stems[-1], word, kind, weight, kind == SYMBOL)
                if kind == WORD and (base := IRREGULAR_VERBS.get(word) or _american(word)) != word:
                    term.base = whole_stem(base)
            else:
                for stem in stems:
                    self.add(stem, word, kind, weight)


def _clip(text: str) -> str:
    is_long = len(text) > HEAD_CHARACTERS + TAIL_CHARACTERS
    return f"{text[:HEAD_CHARACTERS]}\n{text[-TAIL_CHARACTERS:]}" if is_long else text


def _parse(text: str, frame: Framing = _UNFRAMED) -> Arguments:
    chunks = _chunks(text)
    words = _spelled(chunks)
    cues = (frame.cues | c.kinds_named(words)) - frame.subjects
    examples = _examples(words) if frame is not _UNFRAMED else ()
    framing = {at for at, word in enumerate(words) if word in c.KIND_ONLY_WORDS}
    framing -= {at for at in framing if c.kinds_named([words[at]]) <= frame.subjects}
    scope, scoping = _scope(chunks, words)
    dropped = framing | scoping
    dropped.update(at for at, word in enumerate(words) if word in c.FRAME_WORDS)
    if len(dropped) == len(chunks):
        # If every word is a cue, as in "tests" or "find", the last one is searched for.
        dropped = set(range(len(chunks))) - (framing or {len(chunks) - 1})
        chunks = [
            (QUOTE if words[at] in c.FRAME_WORDS else k, t) for at, (k, t) in enumerate(chunks)
        ]

    terms = _Terms()
    kept: dict[str, list[str]] = {WORD: [], SYMBOL: [], PATH: [], FLAG: [], QUOTE: []}
    for at, (kind, chunk) in enumerate(chunks):
        if at in dropped:
            continue
        if at in examples or words[at] in frame.words:
            terms.add_chunk(WORD, chunk, _WEAK)
            continue
        kept[kind].append(chunk)
        terms.add_chunk(kind, chunk, 1.0)
        if kind == WORD and chunk.isascii():
            # "thread pool", "set up" and "non-blocking" are often one word in code.
            before = (
                words[at - 1] if at and words[at - 1].isalpha() and at - 1 not in dropped else ""
            )
            pair = chunk.split("-") if "-" in chunk else [before, chunk]
            if all(pair) and (term := terms.get(whole_stem(pair[-1]))):
                term.joins = whole_stem("_".join(pair))

    return Arguments(
        text,
        tuple(terms.values()),
        tuple(kept[WORD]),
        tuple(dict.fromkeys(kept[SYMBOL])),
        tuple(dict.fromkeys(path.lstrip("@") for path in kept[PATH])),
        tuple(path[1:] for path in kept[PATH] if path.startswith("@")),
        tuple(dict.fromkeys(kept[QUOTE] + kept[FLAG])),
        scope,
        cues,
    )


def _merge(text: str, parts: list[tuple[Arguments, float]]) -> Arguments:
    """Merges the weighted parts of a text. Only the first part says what is being asked."""
    terms: dict[bytes, Term] = {}
    for part, weight in parts:
        for term in part.terms:
            term.weight *= weight
            if (known := terms.setdefault(term.stem, term)) is not term:
                known.weight, known.whole = known.weight + term.weight, known.whole or term.whole
    lists = {
        name: tuple(dict.fromkeys(item for part, _ in parts for item in getattr(part, name)))
        for name in ("subject", "symbols", "paths", "attached", "quotes")
    }
    first = parts[0][0]
    return Arguments(text, tuple(terms.values()), **lists, scope=first.scope, cues=first.cues)


def parse_arguments(intent: str, frame: Framing = _UNFRAMED) -> Arguments:
    text = intent.strip()
    if "\n" in text:
        from qc.answers.question.report import read_report

        if report := read_report(text):
            parts = [(_parse(_clip(part)), weight) for part, weight in report.weighted_parts()]
            return _merge(_clip(text), parts)
    return _parse(_clip(text), frame)
