"""Splits a question into words, paths, symbols, flags and quotations, by how each is written."""

from __future__ import annotations

from qc.base.english.lexicon import word_set

WORD, SYMBOL, PATH, FLAG, QUOTE = "word", "symbol", "path", "flag", "quote"

_CLOSERS = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’", "「": "」", "«": "»"}
_AROUND = "\"'`“”‘’「」«»()[]{}<>,;:!?*…。，？！：（）"
_MAX_QUOTE_CHARACTERS = 300
_EXTENSIONS = word_set(
    "py pyi pyx pxd c h cc cpp hpp cxx go rs js jsx mjs cjs ts tsx java kt swift cs rb php lua "
    "sh bash zsh fish ps1 bat md mdx rst txt toml yaml yml json jsonc ini cfg conf xml html css "
    "scss sql proto graphql mod cmake mk in am ac po vue svelte csv lock env gradle tf nix vim"
)


def _closing_quote(text: str, at: int) -> int:
    """Finds where a quotation ends.

    An apostrophe inside a word neither opens nor closes a quotation.
    """
    closer = _CLOSERS[text[at]]
    if closer in "'’" and text[at - 1 : at].isalnum():
        return -1
    limit = at + _MAX_QUOTE_CHARACTERS
    end = text.find(closer, at + 1, limit)
    while end > 0 and closer in "'’" and text[end + 1 : end + 2].isalnum():
        end = text.find(closer, end + 1, limit)
    return end if end > at + 1 and "\n" not in text[at:end] else -1


def split_quotes(text: str) -> list[tuple[str, bool]]:
    """Splits the text into pieces, each with whether it was quoted."""
    marks = []
    for mark in _CLOSERS:
        at = -1
        while (at := text.find(mark, at + 1)) >= 0:
            marks.append(at)
    pieces, start = [], 0
    for at in sorted(marks):
        if at >= start and (end := _closing_quote(text, at)) > 0:
            pieces += [(text[start:at], False), (text[at + 1 : end], True)]
            start = end + 1
    return [*pieces, (text[start:], False)]


def _is_identifier(chunk: str) -> bool:
    names = chunk.replace("::", ".").replace("#", ".").split(".")
    # Chinese and Japanese words run on into a name, with no blank.
    is_apart = chunk.isascii() or ("_" in chunk and max(chunk) < "\u3040")
    if not is_apart or not all(name.isidentifier() for name in names):
        return False
    if len(names) > 1:
        return len(chunk) > 4 and len(names[-1]) > 1  # not "e.g"
    is_acronym = chunk.removesuffix("s").isupper() or chunk[:-1].rstrip("v").isupper()
    return "_" in chunk or (
        not chunk[1:].islower() and not chunk.islower() and not is_acronym and len(chunk) > 2
    )


def _is_path(chunk: str) -> bool:
    stem, dot, extension = chunk.rpartition("/")[2].rpartition(".")
    if "://" in chunk:
        return False
    if dot and (extension.lower() in _EXTENSIONS or (not stem and extension[:1].isalpha())):
        return True
    return "/" in chunk and len(chunk) > 2


def read_chunk(written: str) -> tuple[str, str]:
    """Gives the type of a run of text without blanks, and the run less its outer punctuation."""
    if written.isalpha() and written[1:].islower():
        return WORD, written
    chunk = written.strip(_AROUND).rstrip("." + _AROUND)
    if chunk.endswith(("'s", "’s")):
        chunk = chunk[:-2]
    name, call, inside = chunk.partition("(")
    if (call or f"{chunk}()" in written) and name.replace(".", "").isidentifier() and inside != "s":
        return SYMBOL, name
    place = chunk.partition(":")[0].partition("#")[0] if "://" not in chunk else chunk
    if _is_path(place):
        return PATH, place
    if chunk.startswith("--") and chunk[2:3].isalpha():
        return FLAG, chunk.partition("=")[0]
    return SYMBOL if _is_identifier(chunk.lstrip("@")) else WORD, chunk.lstrip("@")
