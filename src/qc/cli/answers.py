"""Shows an `Answer`: hits on standard output, as grep would, and remarks on standard error."""

from __future__ import annotations

import os
import sys
from typing import TextIO

from qc.answer import CONVERGED, Answer, Hit, note_on_omitted_lines
from qc.base.quoting import printable

_PATH, _LINE, _FAINT = "35", "32", "2"


def _paint(text: str, colour: str, stream: TextIO) -> str:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if is_plain or not stream.isatty() else f"\x1b[{colour}m{text}\x1b[0m"


def _remark(text: str) -> None:
    sys.stdout.flush()
    print(_paint(printable(text), _FAINT, sys.stderr), file=sys.stderr)


def _format_hit(hit: Hit) -> str:
    path = _paint(printable(hit.path), _PATH, sys.stdout)
    if hit.line is None:
        return path
    return f"{path}:{_paint(str(hit.line), _LINE, sys.stdout)}: {printable(hit.text)}"


def _explain(answer: Answer) -> None:
    for number, step in enumerate(answer.trace, 1):
        others = f"; also tried {', '.join(step.passed_over)}" if step.passed_over else ""
        reached = f"{step.precision}: {step.candidates}"
        print(f"{number}. {step.operator} ({step.op})  Δ {step.delta:.2f}  {reached}{others}")
        print(f"   $ {step.command}")
        if step.signals:
            signals = ", ".join(f"{name} {gain:+.1f}" for name, gain in step.signals)
            print(f"   the first file over the second: {signals}")
    confidence = f"confidence {answer.confidence:.2f}"
    ending = "" if confidence in answer.reason else f"; {confidence}"
    print(printable(f"{answer.status}: {answer.reason}{ending}"), end="\n\n")


def show_answer(answer: Answer, *, explain: bool = False) -> None:
    if explain:
        _explain(answer)
    if answer.fallback is not None:
        _remark(f"no answer: {answer.reason}. The fallback's reply:")
        for line in answer.fallback.splitlines():
            print(printable(line))
        return
    if not explain and answer.status != CONVERGED:
        _remark(f"no answer: {answer.reason}{'. The likeliest files:' if answer.hits else ''}")
    for hit in answer.hits:
        print(_format_hit(hit))
    if 0 < (shown := len({hit.path for hit in answer.hits})) < answer.total:
        _remark(f"the best {shown} of {answer.total:,} files that match")
    if note := note_on_omitted_lines(answer.hits):
        _remark(note)
