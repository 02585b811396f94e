"""Recognises a question that is only a location: a stack trace, or `path:FROM-TO`."""

import re
from typing import NamedTuple

_MAX_LINES = 200
_PATH = r"(?:file://)?(?P<path>[^\s():\"']+\.\w+)"
_LINE = r"(?P<line>\d{1,9})"
# As Python, the JVM and JavaScript, .NET, Ruby, PHP, gdb, pytest, Rust and Go print them.
_FRAMES = (
    rf'File "(?P<path>[^"]+)", line {_LINE}(?:, in (?P<name>\S+))?',
    rf"at (?:async |new )?(?P<name>[^\s(]+)(?: \[as \w+\])? ?\({_PATH}:{_LINE}(?::\d+)?\)",
    rf"at (?P<name>[^\s(]+)\(.*\) in {_PATH}:line {_LINE}",
    rf"(?:from )?{_PATH}:{_LINE}:in [`'](?P<name>.+)'",
    rf"#\d+ {_PATH}\({_LINE}\): .*",
    rf"#\d+ .* (?:at|in \S+) {_PATH}:{_LINE}(?::\d+)?",
    rf"(?:File )?{_PATH}:{_LINE}[,:] in (?P<name>[\w.<>]+)(?:\(.*\))?",
    rf"(?:at|-->) {_PATH}:{_LINE}(?::\d+)?",
    rf"{_PATH}:{_LINE} \+0x[0-9a-f]+",
)
_SPAN = (
    rf"(?i)(?:(?:show|open|cat|view|read)(?: me)? )?`?{_PATH}(?::|#L){_LINE}-L?(?P<end>\d{{1,9}})`?"
)


class Frame(NamedTuple):
    """A line of a file, with the `function` that a trace names or the `end` of a typed range."""

    path: str
    line: int
    function: str = ""
    end: int | None = None


def _frame(line: str) -> Frame | None:
    if not (found := next(filter(None, (re.fullmatch(it, line) for it in _FRAMES)), None)):
        return None
    path, name = found["path"].replace("\\", "/"), found.groupdict().get("name") or ""
    *owners, function = re.split(r"[.#/]", name)
    if "/" not in path and path.endswith((".java", ".kt", ".scala")):
        path = "/".join([*owners[:-1], path])  # The package tells files of one name apart.
    return Frame(path, int(found["line"]), function if function.isidentifier() else "")


def parse_frames(text: str) -> tuple[Frame, ...]:
    """Gives the frames, innermost first, if every line of the text is one."""
    lines = [line.strip() for line in text.strip().split("\n", _MAX_LINES)]
    if not any(map(str.isdigit, lines[0][-400:])) or not (
        ":" in lines[0] or "#" in lines[0] or '"' in lines[0]
    ):
        return ()
    if len(lines) > _MAX_LINES or max(map(len, lines)) > 400:
        return ()
    if len(lines) == 1 and (span := re.fullmatch(_SPAN, lines[0])):
        first, last = sorted((int(span["line"]), int(span["end"])))
        return (Frame(span["path"], first, end=last),)
    frames = []
    for line in lines:
        if not (frame := _frame(line)):
            return ()
        frames.append(frame)
    return tuple(reversed(frames) if frames[0].path.endswith(".py") else frames)
