"""Finds the line that a stack frame names, and checks it against the frame's function."""

from __future__ import annotations

from qc.answers.question.frames import Frame
from qc.answers.relations.records import Found, Site
from qc.answers.relations.scope import Scope
from qc.answers.relations.sources import Scan, SourceFile, Sources

FRAME = "frame"
# The chance that the frame is this file's, if only their names agree; and that a line still is.
_BY_NAME, _MOVED = 0.3, 0.5


def _site(file: SourceFile, frame: Frame) -> Site | None:
    own, typed = f"/{file.path}", f"/{frame.path.removeprefix('./')}"
    sureness = 1.0 if own.endswith(typed) or typed.endswith(own) else _BY_NAME
    if any(f"/{folder}/" in typed for folder in ("node_modules", "site-packages")):
        sureness = min(sureness, 1.0 if "/" in file.path else _BY_NAME)
    functions = file.outline.definitions(frame.function)
    if any(it.start <= frame.line <= it.end for it in functions):
        sureness = 1.0
    elif functions:
        moved = functions[0]
        return Site(file, moved.line, frame.function, FRAME, moved, sureness, sureness * _MOVED)
    if not 1 <= frame.line <= len(file.lines):
        return None
    around = file.outline.enclosing(frame.line)
    return Site(file, frame.line, "", FRAME, around, sureness * file.prior, sureness)


def frame_sites(sources: Sources, frame: Frame, scope: Scope) -> Found:
    """Finds the frame's line in each file that its path may mean."""
    scan = Scan(sources)
    files = (it for it in sources.named(frame.path) if scope.admits(it.path, it.kind))
    found = Found.of(filter(None, (_site(file, frame) for file in scan.having("", files))), scan)
    if found.sites and found.sites[0].line != frame.line:
        return found._replace(note=f"line {frame.line} is no longer in {frame.function}")
    return found
