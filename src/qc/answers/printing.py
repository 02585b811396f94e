"""Lays an `Answer` out as lines: hits as grep would print them, and remarks around them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from qc.answers.records import CONVERGED, HASH_DIGITS, Answer, Commit, Hit
from qc.base.display import printable

# These operators' reasons state the answer. Those of the others begin by counting the hits.
_TELLING = ("history", "value", "project")


class Remark(str):
    """A line about the answer, which the CLI sends to standard error."""

    __slots__ = ()


class Style:
    """Makes each part of a line harmless to print. A terminal's style also paints it."""

    def path(self, hit: Hit) -> str:
        return printable(hit.path)

    def number(self, number: object) -> str:
        return str(number)

    def text(self, text: str, hit: Hit | None) -> str:
        """Shows a line of source, with the remark of its hit if it is one."""
        return printable(text + hit.remark if hit else text)

    def commit(self, it: Commit) -> str:
        return printable(f"{it.hash[:HASH_DIGITS]} {it.date[:10]} {it.author}: {it.subject}")


PLAIN = Style()


def remark(text: str) -> Remark:
    return Remark(printable(text))


def hit_line(hit: Hit, style: Style) -> str:
    if hit.line is None:
        return style.path(hit) + style.text("", hit)
    return f"{style.path(hit)}:{style.number(hit.line)}: {style.text(hit.text, hit)}"


def _vimgrep_line(hit: Hit, style: Style) -> str:
    place = style.path(hit), style.number(hit.line or 1), str(hit.column or 1)
    return ":".join((*place, style.text(hit.text, hit)))


def _hit_lines(hits: Sequence[Hit], style: Style) -> Iterator[str]:
    """Gives each hit's line, or its source once however many hits it holds, marked as by grep."""
    marked, shown = {(hit.path, hit.line): hit for hit in hits}, set[tuple[str, int]]()
    # One line may define several symbols.
    for hit in {(hit.path, hit.line, hit.remark, hit.code): hit for hit in hits}.values():
        if hit.code is None or hit.line is None:
            yield hit_line(hit, style)
        elif (hit.path, hit.line) not in shown:
            lines, start = hit.code.split("\n"), hit.start or hit.line
            span = f"{start}-{start + len(lines) - 1}" if len(lines) > 1 else start
            name = f" {hit.kind} {hit.symbol}" if hit.symbol else ""
            if shown:
                yield ""
            yield f"{style.path(hit)}:{style.number(span)}{printable(name)}"
            for number, line in enumerate(lines, start):
                shown.add((hit.path, number))
                here = marked.get((hit.path, number))
                yield f"{style.number(number)}{':' if here else '-'}{style.text(line, here)}"


def _explanation(answer: Answer) -> Iterator[str]:
    if answer.plans:
        yield "plans, with their chance by the wording and after the search:"
    for it in answer.plans:
        end = "not run" if it.distance is None else f"distance {it.distance:.2f}"
        outcome = f": {it.outcome}" if it.outcome and not it.won else ""
        chances = f"{'*' if it.won else ' '} {it.proposed:.2f} → {it.borne_out:.2f}"
        yield f"{chances}  {it.plan}  {end}{outcome}"
    for number, step in enumerate(answer.trace, 1):
        others = f"; also tried {', '.join(step.passed_over)}" if step.passed_over else ""
        reached = f"{step.precision}: {step.candidates}"
        yield f"{number}. {step.operator} ({step.op})  Δ {step.delta:.2f}  {reached}{others}"
        if step.command:
            yield f"   $ {step.command}"
        if step.signals:
            signals = ", ".join(f"{name} {gain:+.1f}" for name, gain in step.signals)
            yield f"   the first file over the second: {signals}"
    confidence = f"confidence {answer.confidence:.2f}"
    ending = "" if confidence in answer.reason else f"; {confidence}"
    yield f"{answer.status}: {answer.reason}{ending}"
    yield ""


def _unshown(answer: Answer) -> list[str]:
    """Gives the parts of a converged answer's reason that its hits do not show."""
    parts = answer.reason.split("; ")
    is_telling = any(step.operator in _TELLING for step in answer.trace)
    shown = {f"{hit.path}:{hit.line}" for hit in answer.hits}
    return [it for it in parts[not is_telling :] if it.partition(" is defined at ")[2] not in shown]


def verdict(answer: Answer) -> str:
    if answer.status == CONVERGED:
        return answer.reason
    return f"{'none' if answer.absent else 'no answer'}: {answer.reason}"


def lines_of(
    answer: Answer, style: Style = PLAIN, *, explain: bool = False, vimgrep: bool = False
) -> Iterator[str]:
    if explain:
        yield from map(printable, _explanation(answer))
    if answer.fallback is not None:
        yield remark(f"no answer: {answer.reason}. The fallback's reply:")
        yield from map(printable, answer.fallback.splitlines())
        return
    if not explain and answer.status != CONVERGED:
        has_leads = answer.hits and not answer.absent
        yield remark(f"{verdict(answer)}{'. The likeliest files:' if has_leads else ''}")
    if vimgrep:
        yield from (_vimgrep_line(hit, style) for hit in answer.hits)
    else:
        yield from map(style.commit, answer.commits)
        yield from _hit_lines(answer.hits, style)
    if answer.status == CONVERGED and not explain:
        yield from map(remark, _unshown(answer))
    if 0 < (shown := len({hit.path for hit in answer.hits})) < answer.total:
        yield remark(f"the best {shown} of {answer.total:,} files that match")
    if answer.conversations:
        yield remark("also in your conversations:")
    for it in answer.conversations:
        yield remark(f"  {it.date[:10]}  {it.text}{f'  ({it.resume})' if it.resume else ''}")
