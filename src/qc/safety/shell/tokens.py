"""Defines the pieces of bash between words, as the parser matches them."""

from __future__ import annotations

import re

# Groups are atomic, not possessive: Python before 3.11.5 mismatches possessive groups.
_BLANKS = r"[ \t]*+(?>(?:\\\n[ \t]*+)*)"
_WORD_END = r"(?=[ \t\n;&|)]|\Z)"
TOKEN = re.compile(
    rf"""{_BLANKS}(?:
      (?P<plain>[\w./:=,+@%^~-][\w./:=,+@%^~ \t-]*){_WORD_END}
    | (?P<quoted>'[^']*+'|"(?:[^"\\$`]++|\\[^"\\$`\n]|\$(?=["|) ]))*"){_WORD_END}
    | (?P<redirect>[0-9]*+(?:<<<|<<-?|>>|>[&|]|<[&>]|[<>](?!\())|&>>?)
    | (?P<operator>&&|\|[|&]?|;;&?|;&?|[&\n()]|\Z)
    | (?P<comment>\#[^\n]*+)
    | (?P<word>))""",
    re.VERBOSE,
)
KEYWORD = re.compile(
    rf"""{_BLANKS}(\(\(?|(?:if|then|elif|else|fi|for|select|while|until|do|done|case|esac
    |function|time(?=[ \t]++(?:[({{]|(?:for|while|if)[ ]))|[{{}}!]|\[\[)(?=[ \t\n;&|()<>]|\Z))""",
    re.VERBOSE,
)
ASSIGNMENT = re.compile(rf"{_BLANKS}([A-Za-z_][A-Za-z0-9_]*+)(\+)?=(\()?")
GAP = re.compile(_BLANKS)
GAP_AND_LINES = re.compile(r"(?:[ \t\n]++|\\\n|#[^\n]*+)*")
HEREDOC_DELIMITER = re.compile(
    r"""[ \t]*+(?:'([^'\n]*)'|"([^"\\$`\n]*)"|\\([\w.-]+)|([\w.-]+))(?=[ \t\n;&|)<>]|\Z)"""
)
LOOP_HEAD = re.compile(r"[ \t]++(?:\(\(|([A-Za-z_][A-Za-z0-9_]*+)([ \t]++in(?=[ \t\n;]))?)")
IN = re.compile(r"[ \t]++in(?=[ \t\n])")
ESAC = re.compile(rf"esac(?:{_WORD_END}|(?=[<>]))")
FUNCTION_HEAD = re.compile(r"[ \t]++[\w:.-]++(?:[ \t]*+\([ \t]*+\))?")
CLOSING_PARENTHESIS = re.compile(r"[ \t]*+\)")
TEST_OPERATOR = re.compile(r"&&|\|\|?|[()]|[<>](?!\()")
END_OF_TEST = re.compile(r"\]\](?=[ \t\n;&|()<>]|\Z)")
CLOSE_DESCRIPTOR = re.compile(rf"-{_WORD_END}")
BRACKET = re.compile(r"(\[|\]\]?)(?=[ \t\n;&|)]|\Z)")


def find_line(text: str, start: int, line: str, strips_tabs: bool) -> tuple[int, int]:
    """Says where the first such line starts and where the next does; else the text's end."""
    while start < len(text) and (found := text.find(line, start)) >= 0:
        first = max(start, text.rfind("\n", start, found) + 1)
        end = text.find("\n", found)
        end = len(text) if end < 0 else end
        if (text[first:end].lstrip("\t") if strips_tabs else text[first:end]) == line:
            return first, min(end + 1, len(text))
        start = end + 1
    return len(text), len(text)
