"""Writes the `rg` command that finds some phrases, for a reader to run."""

from collections.abc import Sequence
from unicodedata import normalize

from qc.answers.mentions.phrase import Phrase, Word, is_unspaced
from qc.answers.relations.scope import TESTS, Scope

_BETWEEN = r"[\W_]*"


def _forms(word: Word) -> str:
    """Gives a pattern for a word's forms, which hold only letters and digits."""
    if not word.text.isascii():
        return f"({'|'.join(dict.fromkeys((word.text, normalize('NFD', word.text))))})"
    endings = [form[len(word.root) :] for form, _ in word.forms if form != word.root]
    if not endings:
        return word.root
    return f"{word.root}({'|'.join(endings)}){'?' * (len(endings) < len(word.forms))}"


def _pattern(phrase: Phrase) -> str:
    opening, closing = ("" if is_unspaced(phrase.words[at].text[0]) else r"\b" for at in (0, -1))
    leading, trailing = ("".join(f"[{c}]" for c in it) for it in (phrase.leading, phrase.trailing))
    return (leading or opening) + _BETWEEN.join(map(_forms, phrase.words)) + (trailing or closing)


def _glob(place: str) -> str:
    return "**/*test*/**" if place == TESTS else f"**/{{{place},{place}/**}}"


def search_command(phrases: Sequence[Phrase], scope: Scope) -> list[str]:
    globs = [_glob(scope.within)] if scope.within else []
    for glob in scope.globs:  # To rg a folder's glob does not admit what is in it.
        globs += [glob] if glob.startswith("!") or "*" in glob else [glob, f"{glob.rstrip('/')}/**"]
    globs += ["!.git", *(f"!{_glob(place)}" for place in scope.outside)]
    patterns = (word for phrase in phrases for word in ("-e", _pattern(phrase)))
    return [
        "rg",
        "-inU",
        "--hidden",
        *(word for it in globs for word in ("-g", it)),
        *patterns,
        ".",
    ]
