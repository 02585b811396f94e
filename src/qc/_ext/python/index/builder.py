"""Builds a segment, in the layout that `qc.base.formats.segment` gives."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, pairwise

from qc._ext.python.index.outline import outline
from qc._ext.python.index.terms import hides_words, tokenise
from qc._ext.python.tree.source import read_source
from qc.base.formats import segment as f


def _varints(*values: int) -> bytes:
    encoded = bytearray()
    for value in values:
        while value > 127:
            encoded.append(value & 127 | 128)
            value >>= 7
        encoded.append(value)
    return bytes(encoded)


def _parts(terms: Sequence[bytes]) -> int:
    return len(terms) - (len(terms) > 1)


def _path_words(path: bytes) -> Iterator[tuple[int, tuple[bytes, ...]]]:
    """Yields the part of the path that each word is in, and its terms. "-" joins words like "_"."""
    name = path.rfind(b"/") + 1
    parent = path.rfind(b"/", 0, max(name - 1, 0)) + 1
    dot = path.rfind(b".", name + 1)
    for start, _, terms in tokenise(path.replace(b"-", b"_")):
        if start >= name:
            yield f.IS_EXTENSION if 0 <= dot < start else f.IN_FILE_NAME, terms
        else:
            yield f.IN_PARENT if start >= parent else f.IN_FOLDER, terms


class _Builder:
    def __init__(self) -> None:
        self.files: list[bytes] = []
        self.definitions: list[bytes] = []
        self.paths = bytearray()
        self.postings: defaultdict[bytes, bytearray] = defaultdict(bytearray)
        self.last_file: dict[bytes, int] = {}
        self.text_bytes = 0

    def add(self, path: bytes, kind: int, syntax: int, text: bytes) -> None:
        bits: defaultdict[bytes, int] = defaultdict(int)
        lines: defaultdict[bytes, dict[int, int]] = defaultdict(dict)
        name_parts = 0
        for place, terms in _path_words(path):
            for term in terms:
                bits[term] |= place
            if place == f.IN_FILE_NAME and terms:
                bits[terms[-1]] |= f.IS_FILE_NAME
                name_parts += _parts(terms)

        roles, names = outline(text, syntax)
        name_on = {name.line: name for name in names}
        parts: defaultdict[int, int] = defaultdict(int)
        words, line, position = tokenise(text), 1, 0
        for start, end, terms in words:
            line, position = line + text.count(b"\n", position, start), start
            role = last_role = roles[start]
            if role == f.CODE and text.startswith(b"(", end) and syntax != f.PLAIN:
                role = last_role = f.CALL
            if (name := name_on.get(line)) and name.start <= start < name.end:
                parts[line] += _parts(terms)
                role = f.MINOR if name.kind == f.MEMBER else f.NAME_PART
                last_role = role if name.kind in (f.MEMBER, f.HEADING) else f.NAME
            for number, term in enumerate(terms, 1):
                term_role = last_role if number == len(terms) else role
                bits[term] |= 1 << term_role
                lines[term][line] = max(term_role, lines[term].get(line, 0))

        for term, term_bits in bits.items():
            self._post(term, term_bits, lines[term])
        sizes = (text.removesuffix(b"\n").count(b"\n") + 1, len(words))
        facts = (kind, min(name_parts, 255), min(path.count(b"/"), 255), syntax)
        starts = len(self.paths), len(self.definitions)
        self.files.append(
            f.FILE.pack(*starts, *sizes, *facts, f.text_digest(text), hides_words(text))
        )
        for name in names:
            shape = (name.kind, name.indent, min(parts[name.line], 255), name.lead)
            name_hash = f.name_hash(text[name.start : name.end])
            self.definitions.append(f.DEFINITION.pack(name.line, name_hash, *shape))
        self.paths += path
        self.text_bytes += len(text)

    def _post(self, term: bytes, bits: int, roles: dict[int, int]) -> None:
        entries = _varints(*((b - a) << f.ROLE_BITS | roles[b] for a, b in pairwise((0, *roles))))
        step = len(self.files) - self.last_file.get(term, -1)
        self.postings[term] += _varints(step, bits, len(roles), len(entries)) + entries
        self.last_file[term] = len(self.files)

    def segment(self) -> bytes:
        terms = sorted(self.postings)
        lists = [self.postings[term] for term in terms]
        texts, postings = (list(accumulate(map(len, part), initial=0)) for part in (terms, lists))
        counts = (len(self.files), len(terms), len(self.definitions), len(self.paths))
        return b"".join(
            [
                f.HEADER.pack(*counts, texts[-1], postings[-1], self.text_bytes),
                *self.files,
                f.FILE.pack(len(self.paths), len(self.definitions), 0, 0, 0, 0, 0, 0, 0, 0),
                *map(f.TERM.pack, texts, postings),
                *self.definitions,
                self.paths,
                *terms,
                *lists,
            ]
        )


def build(
    root_fd: int,
    paths: list[bytes],
    kinds: bytes,
    syntaxes: bytes,
    _threads: int,
    included: Container[bytes] = (),
) -> tuple[memoryview, dict[bytes, int]]:
    """Returns the segment of the sorted `paths`, and the status of each file left out.

    Files that are `included` count even if they are generated.
    """
    builder, skipped = _Builder(), {}
    for path, kind, syntax in zip(paths, kinds, syntaxes, strict=True):
        text = read_source(root_fd, path, path in included)
        if isinstance(text, int):
            skipped[path] = text
        else:
            builder.add(path, kind, syntax, text)
    return memoryview(builder.segment()), skipped


def digest_files(
    root_fd: int, paths: list[bytes], included: Container[bytes]
) -> tuple[dict[bytes, int], dict[bytes, int]]:
    """Returns the digest that `build` would give each file, and the status of each left out."""
    digests, skipped = {}, {}
    for path in paths:
        text = read_source(root_fd, path, path in included)
        if isinstance(text, int):
            skipped[path] = text
        else:
            digests[path] = f.text_digest(text)
    return digests, skipped
