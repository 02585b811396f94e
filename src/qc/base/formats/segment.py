"""Defines the layout of a segment: an immutable index of some files, in one run of bytes.

Integers are little-endian, and the parts follow each other without gaps.

    header       u32 files, terms, definitions, path bytes, term bytes, posting bytes;
                 u64 bytes of text covered
    files        one more than there are, in path order: u32 start of its path, first definition,
                 lines, words; u8 kind, parts in its name, depth, syntax; u64 `text_digest`;
                 u32 1 if it may hold an ASCII word that has no term, else 0
    terms        one more than there are, in byte order: u32 start of its text, of its postings
    definitions  by file and line: u32 line, FNV-1a of the name; u8 kind, indent, parts in the name,
                 lines of comment above it
    paths, term texts
    postings     for each term and each file that has it, as varints: the step from the file before
                 (from -1), a bit for each role and place, the number of lines, the bytes that they
                 take, and for each line (the step from the line before) << 3 | its highest role

The last record of `files` and of `terms` only marks where the one before it ends.
"""

from __future__ import annotations

from functools import lru_cache, reduce
from struct import Struct, iter_unpack

from qc.base.errors import DamagedCacheError

MAX_SEGMENTS = 32  # the most that are searched as one index

HEADER = Struct("<6IQ")
FILE = Struct("<4I4BQI")
TERM = Struct("<2I")
DEFINITION = Struct("<2I4B")

# The role of a term on a line. MINOR is in a member's name, NAME_PART in a definition's name or a
# heading, and NAME the whole of a definition's name.
IMPORT, COMMENT, CODE, STRING, CALL, MINOR, NAME_PART, NAME = range(8)
ROLE_BITS = 3
# A term's place in the file's path. These bits follow those of the roles.
IN_FOLDER, IN_PARENT, IN_FILE_NAME, IS_FILE_NAME, IS_EXTENSION = (256 << n for n in range(5))
# How a file is read: as bare words, as text with headings, or as code with # or // comments.
PLAIN, PROSE, HASH, SLASH = range(4)
# Kinds of definition. INNER is one within a function; MEMBER a field, key or prototype.
FUNCTION, TYPE, VARIABLE, HEADING, INNER, MEMBER = range(6)

FILE_KINDS = (
    "source",
    "header",
    "test",
    "doc",
    "example",
    "config",
    "data",
    "translation",
    "changelog",
    "script",
    "markup",
)

# What the searcher measures; `evidence` defines each. Most are the weight of the query's terms
# that are found in some place.
BLOCK_FEATURES = (
    "cover", "loose", "in_context", "bm25", "name", "loose_name", "name_fit", "qualified_name",
    "line", "pair", "comment", "string", "name_share", "asked_for", "size", "function", "type",
    "variable", "nested", "concentration", "rare_name",
)  # fmt: skip
FILE_FEATURES = (
    "content", "anywhere", "code", "comment", "string", "import", "defined", "path", "file_name",
    "whole_file_name", "parent", "loose_anywhere", "loose_defined", "loose_path", "loose_file_name",
    "focus_present", "focus_defined", "focus_member", "focus_called", "file_name_share",
    "file_name_spelled", "joined", "bm25", "often", "density", "concentration", "window",
    "string_line", "head", "neighbours", "focus_uses",
    *(f"block_{name}" for name in BLOCK_FEATURES[:10]),
    "symbol_rank", "symbol_size", "lines", "definitions", "depth", "name_parts",
    *(f"is_{kind}" for kind in FILE_KINDS),
)  # fmt: skip


@lru_cache(maxsize=256)
def name_hash(name: bytes) -> int:
    value = 2166136261
    for byte in name:
        value = (value ^ byte) * 16777619 & 0xFFFFFFFF
    return value


def _mixed(value: int) -> int:
    value = value * 0x9E3779B97F4A7C15 & 2**64 - 1
    return value ^ value >> 32


def text_digest(text: bytes) -> int:
    """Digests four words at a time, in lanes that a processor can work on at once."""
    lanes = [0] * 4
    for words in iter_unpack("<4Q", text + bytes(-len(text) % 32)):
        lanes = [_mixed(lane ^ _mixed(word)) for lane, word in zip(lanes, words, strict=True)]
    return reduce(lambda digest, lane: _mixed(digest ^ _mixed(lane)), lanes, _mixed(len(text)))


def split_segment(segment: memoryview) -> list[memoryview]:
    """Splits a segment into files, terms, definitions, paths, term texts and postings."""
    if len(segment) < HEADER.size:
        raise DamagedCacheError("the index is damaged")
    files, terms, definitions, *texts, _ = HEADER.unpack_from(segment)
    tables = [(files + 1) * FILE.size, (terms + 1) * TERM.size, definitions * DEFINITION.size]
    parts, start = [], HEADER.size
    for size in (*tables, *texts):
        parts.append(segment[start : start + size])
        start += size
    if start != len(segment):
        raise DamagedCacheError("the index is damaged")
    return parts
