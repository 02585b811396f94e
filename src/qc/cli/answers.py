"""Shows an `Answer`: hits on standard output, as grep would, and remarks on standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import TextIO

from qc.answers.records import CONVERGED, Answer, Hit
from qc.base.display import printable

_PATH, _LINE, _FAINT = "35", "32", "2"


def _paint(text: str, colour: str, stream: TextIO) -> str:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if is_plain or not stream.isatty() else f"\x1b[{colour}m{text}\x1b[0m"


def remark(text: str) -> None:
    sys.stdout.flush()
    print(_paint(printable(text), _FAINT, sys.stderr), file=sys.stderr)


def _remark_on(hit: Hit | None) -> str:
    return _paint(printable(hit.remark), _FAINT, sys.stdout) if hit and hit.remark else ""


def _format_hit(hit: Hit) -> str:
    path = _paint(printable(hit.path), _PATH, sys.stdout)
    if hit.line is None:
        return path
    place = f"{path}:{_paint(str(hit.line), _LINE, sys.stdout)}"
    return f"{place}: {printable(hit.text)}{_remark_on(hit)}"


def _show_hits(hits: Sequence[Hit]) -> None:
    """Prints each hit's line, or its source once however many hits it holds, marked as by grep."""
    marked, shown = {(hit.path, hit.line): hit for hit in hits}, set[tuple[str, int]]()
    for hit in hits:
        if hit.code is None or hit.line is None:
            print(_format_hit(hit))
        elif (hit.path, hit.line) not in shown:
            lines, start = hit.code.split("\n"), hit.start or hit.line
            span = f"{start}-{start + len(lines) - 1}" if len(lines) > 1 else str(start)
            name = f" {hit.kind} {hit.symbol}" if hit.symbol else ""
            path = _paint(printable(hit.path), _PATH, sys.stdout)
            print("\n" * bool(shown) + f"{path}:{_paint(span, _LINE, sys.stdout)}{printable(name)}")
            for number, line in enumerate(lines, start):
                shown.add((hit.path, number))
                mark = ":" if (hit.path, number) in marked else "-"
                text = "\t".join(map(printable, line.split("\t")))
                text += _remark_on(marked.get((hit.path, number)))
                print(f"{_paint(str(number), _LINE, sys.stdout)}{mark}{text}")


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


def show_answer(answer: Answer, *, explain: bool = False, vimgrep: bool = False) -> None:
    if explain:
        _explain(answer)
    if answer.fallback is not None:
        remark(f"no answer: {answer.reason}. The fallback's reply:")
        for line in answer.fallback.splitlines():
            print(printable(line))
        return
    if not explain and answer.status != CONVERGED:
        remark(f"no answer: {answer.reason}{'. The likeliest files:' if answer.hits else ''}")
    if vimgrep:
        for hit in answer.hits:
            print(printable(hit.vimgrep()))
    else:
        _show_hits(answer.hits)
    if answer.status == CONVERGED and not explain:
        # What follows a reason's first clause qualifies the hits, as a near spelling does.
        for note in answer.reason.split("; ")[1:]:
            remark(note)
    if 0 < (shown := len({hit.path for hit in answer.hits})) < answer.total:
        remark(f"the best {shown} of {answer.total:,} files that match")
