"""Tells a page of prose about passwords from a list of them. Either may be named passwords.txt."""

from __future__ import annotations

import re

from qc.safety.secrets import assigned, lists, positions, shapes
from qc.safety.secrets.source import MESSAGE, Source
from qc.safety.secrets.values import MIXED, compiled, rate

_TOPIC = r"(?i:password|passphrase|credential|authenticat|hash)"
_NAME = r"(?i:(?:^|/)\#?passwords?\.txt(?:[~\#]|\.bak|\.old|\.orig)*+$)"
# Marks of someone's own accounts.
_PERSONAL = r"""(?m:\b(?:[Mm]y|[Mm]ine|I(?=[ ']))\b
    | (?<![\w.,/=-])(?!(?:19|20)\d\d\b)\d{4,}+(?![\w,])  # a long number that is no year
    | (?i:(?:password|pin|login)s?[ ](?:is|are):)
    | (?i:\b(?:pin|code|login|combination|one)[ ](?:(?:for|to)[ ][\w ]{1,40}?[ ])?is[ ]\w++[.\n])
    | ^[ ]*+(?:[*-][ ])?(?!self\.)\w[\w .@-]{0,40}?      # a row, such as "bank: swordfish"
      [ \t]*+(?:[:=/\t]|[ ]-[ ])[ \t]*+[\w!@\#$%^&*-]++$)"""
_SENTENCE_WORDS = 6


def _is_sentence(paragraph: str) -> bool:
    words = paragraph.split()
    is_running = len(words) >= _SENTENCE_WORDS * paragraph.count("\n") / 2
    return len(words) >= _SENTENCE_WORDS and is_running and words[-1].rstrip(")\"'`*")[-1:] in ".:?"


def _is_part_of_page(paragraph: str) -> bool:
    """Accepts sentences, and the headings, directives and indented examples that go with them."""
    is_heading = compiled(r"\#++[ ].*+|(?:[=~^*-]{3,}+\n)?.*+\n[=~^*-]{3,}+").fullmatch(paragraph)
    is_example = paragraph.startswith((" ", "\t", "..", "```", "* `", "- `"))
    is_lead_in = paragraph.endswith(":") and paragraph.count(" ") > 2
    return bool(is_heading) or is_example or is_lead_in or _is_sentence(paragraph)


def _is_plain_prose(text: str) -> bool:
    """Says whether a text is surely sentences about passwords that state none."""
    source = Source(text, MESSAGE)
    text = re.sub(r"(?<![ ])[ ]++$", "", source.text, flags=re.MULTILINE)
    paragraphs = [it.strip("\n") for it in text.split("\n\n") if it.strip()]
    prose = " ".join(filter(_is_sentence, paragraphs))
    if len(prose) < len(text) / 2 or not compiled(_TOPIC).search(prose):
        return False
    if not all(map(_is_part_of_page, paragraphs)) or compiled(_PERSONAL).search(f"{text}\n"):
        return False
    words = compiled(r"""[^\s"'`,;=:<>()\[\]{}|]++""").findall(re.sub(r"://\S++", "", text))
    if any(rate(word.rstrip(".?")) >= MIXED for word in words):
        return False
    return not any(any(finder.find(source)) for finder in (assigned, lists, positions, shapes))


def is_password_page(path: str) -> bool:
    """Says whether a file is named passwords.txt, or is a backup of one."""
    return bool(compiled(_NAME).search(path))


def is_password_list(text: str, path: str) -> bool:
    """Says whether a file is a passwords.txt that lists or states credentials, or may do so."""
    return bool(path and is_password_page(path) and text.strip()) and not _is_plain_prose(text)
