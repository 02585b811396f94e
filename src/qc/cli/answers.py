"""Shows an `Answer`: hits on standard output, as grep would, and remarks on standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import TextIO

from qc.answers.records import CONVERGED, Answer, Commit, Hit
from qc.base.display import printable

_PATH, _LINE, _COMMIT, _FAINT = "35", "32", "33", "2"
_HASH_DIGITS = 10
# These operators' reasons state the answer. Those of the others begin by counting the hits.
_TELLING = ("history", "value", "project")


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
        return f"{path}{_remark_on(hit)}"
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
    if answer.plans:
        print("plans, with their chance by the wording and after the search:")
    for it in answer.plans:
        end = "not run" if it.distance is None else f"distance {it.distance:.2f}"
        outcome = f": {it.outcome}" if it.outcome and not it.won else ""
        chances = f"{'*' if it.won else ' '} {it.proposed:.2f} → {it.borne_out:.2f}"
        print(printable(f"{chances}  {it.plan}  {end}{outcome}"))
    for number, step in enumerate(answer.trace, 1):
        others = f"; also tried {', '.join(step.passed_over)}" if step.passed_over else ""
        reached = f"{step.precision}: {step.candidates}"
        print(f"{number}. {step.operator} ({step.op})  Δ {step.delta:.2f}  {reached}{others}")
        if step.command:
            print(f"   $ {step.command}")
        if step.signals:
            signals = ", ".join(f"{name} {gain:+.1f}" for name, gain in step.signals)
            print(f"   the first file over the second: {signals}")
    confidence = f"confidence {answer.confidence:.2f}"
    ending = "" if confidence in answer.reason else f"; {confidence}"
    print(printable(f"{answer.status}: {answer.reason}{ending}"), end="\n\n")


def _show_commits(commits: Sequence[Commit]) -> None:
    for it in commits:
        short = _paint(it.hash[:_HASH_DIGITS], _COMMIT, sys.stdout)
        print(f"{short} {printable(f'{it.date[:10]} {it.author}: {it.subject}')}")


def _remarks(answer: Answer) -> list[str]:
    """Gives the parts of a converged answer's reason that its hits do not show."""
    parts = answer.reason.split("; ")
    is_telling = any(step.operator in _TELLING for step in answer.trace)
    return parts if is_telling else parts[1:]


def show_answer(answer: Answer, *, explain: bool = False, vimgrep: bool = False) -> None:
    if explain:
        _explain(answer)
    if answer.fallback is not None:
        remark(f"no answer: {answer.reason}. The fallback's reply:")
        for line in answer.fallback.splitlines():
            print(printable(line))
        return
    if not explain and answer.absent:
        remark(f"none: {answer.reason}")
    elif not explain and answer.status != CONVERGED:
        remark(f"no answer: {answer.reason}{'. The likeliest files:' if answer.hits else ''}")
    if vimgrep:
        for hit in answer.hits:
            print(printable(hit.vimgrep()))
    else:
        _show_commits(answer.commits)
        _show_hits(answer.hits)
    for note in _remarks(answer) if answer.status == CONVERGED and not explain else ():
        remark(note)
    if 0 < (shown := len({hit.path for hit in answer.hits})) < answer.total:
        remark(f"the best {shown} of {answer.total:,} files that match")
    if answer.conversations:
        remark("also in your conversations:")
    for it in answer.conversations:
        remark(f"  {it.date[:10]}  {it.text}{f'  ({it.resume})' if it.resume else ''}")
