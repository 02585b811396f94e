"""Prints the tables that end a run, in Markdown."""

import os
import platform
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from bench.timing import all_cores
from qc import kernels

MB = 1e6
FAN_OUT = "Fan-out: K read-only candidates of a locate intent"
BACK_ENDS = "Reference against compiled"
TARGETS = "Beside the peers"
HEADINGS = {
    FAN_OUT: ("cores", "K", "sequential", "Python threads", "C fan-out", "index, in process"),
    BACK_ENDS: ("work", "python", "numba", "native"),
    TARGETS: ("work", "qc", "peer", "ratio", "target", "met"),
}


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{figure(seconds * scale)} {unit}"


def megabytes(size):
    return f"{figure(size / MB)} MB"


def figure(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}".rstrip(".")


def with_speed_up(seconds, baseline):
    return f"{duration(seconds)} ({figure(baseline / seconds)}×)"


def processor():
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            return named[1]
    return platform.machine()


class Report:
    """Collects the measurements.

    A missed target is printed, not raised: these are measurements, not timed tests.
    """

    def __init__(self, smoke):
        self.inputs = ["A smoke run: these figures mean nothing."] if smoke else []
        self._rows = defaultdict(list)
        self._load_before = os.getloadavg()[0]

    def faster(self, work, ours, peer, theirs, at_least):
        """Records a target of the form "at least N times as fast as the peer"."""
        ratio = theirs / ours
        shown = (duration(ours), f"{peer}: {duration(theirs)}", f"{figure(ratio)}× faster")
        self._target(work, *shown, f"≥ {at_least:g}×", ratio >= at_least)

    def share(self, work, ours, peer, theirs, at_most, unit=duration):
        """Records a target of the form "at most N times what the peer takes"."""
        ratio = ours / theirs
        shown = (unit(ours), f"{peer}: {unit(theirs)}", f"{figure(ratio)}×")
        self._target(work, *shown, f"≤ {at_most:.3g}×", ratio <= at_most)

    def beside(self, work, ours, peer, theirs):
        """Records a ratio that has no target."""
        shown = (duration(ours), f"{peer}: {duration(theirs)}", f"{figure(ours / theirs)}×")
        self._rows[TARGETS].append((work, *shown, "", ""))

    def memory(self, work, size, at_most):
        self._target(work, megabytes(size), "", "", f"≤ {at_most / MB:g} MB", size <= at_most)

    def none_of(self, work, count, total):
        self._target(work, f"{count} of {total}", "", "", "none", not count)

    def back_ends(self, work, wall):
        """Records one piece of work on each back end. `wall["qc"]` is the native back end."""
        reference = wall["python"]
        numba = with_speed_up(wall["numba"], reference) if "numba" in wall else ""
        native = with_speed_up(wall["qc"], reference)
        self._rows[BACK_ENDS].append((work, duration(reference), numba, native))

    def fan_out(self, cores, count, wall):
        baseline = wall["sequential"]
        others = (with_speed_up(wall[name], baseline) for name in ("threads", "qc", "index"))
        self._rows[FAN_OUT].append((str(cores), str(count), duration(baseline), *others))

    def _target(self, work, ours, theirs, ratio, target, met):
        self._rows[TARGETS].append((work, ours, theirs, ratio, target, "yes" if met else "NO"))

    def lines(self):
        if not self._rows:
            return
        yield (
            f"{processor()}, {all_cores()} cores, {kernels.get('native').instruction_set}; "
            f"{platform.system()}; Python {platform.python_version()}; "
            f"load {self._load_before:.1f} before the run. Times are interleaved medians."
        )
        yield from self.inputs
        for title, heading in HEADINGS.items():
            if rows := self._rows.get(title):
                yield from ("", f"### {title}", "")
                widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
                for row in (heading, ["-" * width for width in widths], *rows):
                    yield f"| {' | '.join(map(str.ljust, row, widths))} |"
