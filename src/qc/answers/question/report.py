"""Takes a pasted bug report apart, keeping its title and trace and dropping its boilerplate."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from qc.answers.question.frames import Frame, parse_frames
from qc.base.english.lexicon import FUNCTION_WORDS, word_set

_HEAD_CHARACTERS, _TAIL_CHARACTERS = 36_000, 4000
_TITLE_WORDS = range(2, 26)
_FRAMES_KEPT = 8
_PATH_PARTS_KEPT = 4
_FEWEST_IN_A_DUMP = 3
_MAX_WORDS_BESIDE_A_VERSION = 6

# A heading made only of these words comes from the issue template.
_TEMPLATE_WORDS = FUNCTION_WORDS | word_set(
    "actual additional affected anything behavior behaviour bug checklist code command complete "
    "configuration context current dependencies describe description details else environment "
    "error example expect expected feature happen happened info information installed issue know "
    "last log logs mcve message minimal modified need observed operating os outcome output "
    "platform possible problem proposed related relevant report repro reproduce reproducible "
    "reproduction request response result results sample screenshots solution stack steps summary "
    "system trace traceback used verifiable version versions alternatives considered like d"
)
# The template's words that show a text to be a bug report.
_BUG_REPORT_WORDS = word_set(
    "actual bug describe description expect expected happened repro reproduce reproducible "
    "reproduction versions"
)
_CHECKED = word_set("i bug issue issues version versions minimal you")
# Words that people use to describe any fault. They are rare in code, so a search would overrate
# them.
_FAULT_WORDS = _BUG_REPORT_WORDS | word_set(
    "able actually already although always annoying anymore anyone apparently appear appears "
    "appreciate behavior behaviour believe better break breaks broken cause caused causes clearly "
    "completely confusing consider correct correctly could crash crashes crashing doesn easily "
    "easy either entirely especially even eventually fail failed failing fails feature fine fix "
    "fixed following good great guess happy hello hi hope however idea impossible improve "
    "incorrect incorrectly instead isn issue later likely longer lot maybe might myself nice note "
    "noticed obviously occur occurs often ok perhaps please possible pr pretty probably problem "
    "properly propose proposing quite rather really reason regression seem seemed seems should "
    "similar simply since sometimes still strange suggest support sure surprising thank thanks "
    "think though ticket tried trying unexpected unexpectedly unfortunately useful want weird "
    "won work worked working works worth would wrong yet"
)
# A quoted text, or else a word or number that stands alone.
_PIECE = re.compile(
    r"""(?<![^\s(*])(?:(?P<quote>["'`]).{1,300}?(?P=quote)"""
    r"|(?:[A-Za-z][a-z]{0,20}|[\d.:-]{1,20})(?=[.,:;!?)*]{0,4}(?:\s|$)))"
)
_WORD = re.compile(r"[^\W\d_]+")
_VERSION = re.compile(r"(?<![^\s:=@(,/-])v?\d+\.\d+")
_TICK_BOX = re.compile(r"\s*[-*] \[[ xX]\] ")
_INSTALLED = re.compile(r"/(?:site-packages|dist-packages|node_modules|gems/[^/]+-[\d.]+)/")
_RUNTIME = re.compile(r"/lib/(?:python[\d.]+|ruby)/|^<|/rustc/|/go/src/runtime/|^(?:java|jdk|sun)/")
_LINK = re.compile(r"https?://[^\s)>]+")


class Report(NamedTuple):
    """Holds a report's parts. `code` is its code blocks, and `frames` are innermost first."""

    title: str
    prose: str
    code: str
    frames: tuple[Frame, ...]

    def weighted_parts(self) -> list[tuple[str, float]]:
        """Gives each part as a text, with how much its words count. The first holds the request."""
        calls = (f"{frame.function}()" for frame in self.frames if frame.function)
        trace = " ".join((*(frame.path for frame in self.frames), *calls))
        title, prose = (_PIECE.sub(_unless_chatter, it) for it in (self.title, self.prose))
        if not self.title:
            return [(prose, 1.0), (trace, 1.0), (self.code, 0.5)]
        return [(title, 3.0), (trace, 1.0), (prose, 1.0), (self.code, 0.5)]


def _unless_chatter(piece: re.Match[str]) -> str:
    is_telling = piece["quote"] or (piece[0].isalpha() and piece[0].lower() not in _FAULT_WORDS)
    return piece[0] if is_telling else ""


def _without_comments(text: str) -> str:
    first, *rest = text.split("<!--")
    return "".join((first, *(piece.split("-->", 1)[-1] for piece in rest)))


def _template_words(line: str) -> list[str]:
    """Returns a line's words if it is a heading of the issue template, and otherwise none."""
    words = _WORD.findall(line.lower())
    return words if len(words) <= 9 and _TEMPLATE_WORDS.issuperset(words) else []


def _is_checklist(line: str) -> bool:
    """Says whether a line is one of the template's checkboxes, and not an item of a plan."""
    return bool(_TICK_BOX.match(line)) and not _CHECKED.isdisjoint(_WORD.findall(line.lower()))


def _states_a_version(line: str) -> bool:
    is_short = len(_WORD.findall(line.lower())) <= _MAX_WORDS_BESIDE_A_VERSION
    return is_short and bool(_VERSION.search(line))


def _without_versions(lines: list[str]) -> Iterator[str]:
    """Drops each paragraph that lists versions, with the entries in it that have none."""
    for _, run in groupby(lines, lambda line: not line.strip() or "```" in line):
        paragraph = list(run)
        versions = sum(map(_states_a_version, paragraph))
        is_dump = versions >= max(_FEWEST_IN_A_DUMP, len(paragraph) / 4)
        for line in paragraph:
            is_entry = len(line.split()) <= _MAX_WORDS_BESIDE_A_VERSION or _VERSION.search(line)
            if not (is_dump and is_entry) or parse_frames(line):
                yield line


def _in_project(frame: Frame) -> Frame | None:
    """Strips the install folder from a frame's path. A standard library frame gives None."""
    *before, path = _INSTALLED.split(frame.path)
    if before:
        return frame._replace(path=path)
    if _RUNTIME.search(path):
        return None
    return frame._replace(path="/".join(path.split("/")[-_PATH_PARTS_KEPT:]))


def _innermost(frames: list[Frame]) -> tuple[Frame, ...]:
    """Lists the frames nearest to the fault. Python alone prints those last."""
    ordered = reversed(frames) if frames and frames[-1].path.endswith(".py") else frames
    return tuple(dict.fromkeys(filter(None, map(_in_project, ordered))))[:_FRAMES_KEPT]


def _is_title(line: str) -> bool:
    is_heading = line.rstrip().endswith(":") or "```" in line or _template_words(line)
    return len(line.split()) in _TITLE_WORDS and not is_heading and not parse_frames(line)


def _is_described(title: str, lines: list[str]) -> bool:
    """Says whether the first line is a title over a description, and not just a first sentence."""
    body = next(filter(None, map(str.strip, lines)), "")
    return title.rstrip()[-1:] not in ".?!," and body[:1].isupper() and body.endswith(".")


def _linked_file(link: re.Match[str]) -> str:
    """Turns a link to a file on a code host into that file's path, and drops any other link."""
    return link[0].partition("/blob/")[2].partition("/")[2]


def read_report(text: str) -> Report | None:
    """Takes a report apart, or returns None if the text does not read as one."""
    if len(text) > _HEAD_CHARACTERS + _TAIL_CHARACTERS:
        text = f"{text[:_HEAD_CHARACTERS]}\n{text[-_TAIL_CHARACTERS:]}"
    lines = _without_comments(text).strip().splitlines()
    title = lines.pop(0) if lines and _is_title(lines[0]) else ""
    kept = list(_without_versions(lines))
    prose, code, frames = list[str](), list[str](), list[Frame]()
    is_fenced = has_form = False
    for line in kept:
        if line.lstrip().startswith("```"):
            is_fenced = not is_fenced
        elif found := parse_frames(line):
            frames += found
        elif not is_fenced and (words := _template_words(line)):
            has_form |= not _BUG_REPORT_WORDS.isdisjoint(words)
        elif not _is_checklist(line):
            is_code = is_fenced or line.startswith((">>>", "    ", "\t", "$ "))
            (code if is_code else prose).append(_LINK.sub(_linked_file, line))
    has_body = any(code) or _is_described(title, lines)
    if not (has_form or frames or len(kept) < len(lines) or (title and has_body)):
        return None
    return Report(title, "\n".join(prose), "\n".join(code), _innermost(frames))
