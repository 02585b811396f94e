"""Draws the report's plots, as SVG. They draw only numbers and qc's own names, never mined text."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from qc.harness.boards.cost import CostBoard
from qc.harness.boards.ops import OpsBoard
from qc.harness.boards.recall import DEPTHS, RecallBoard
from qc.harness.boards.routers import RoutersBoard
from qc.harness.boards.waste import WasteBoard
from qc.harness.cost.prices import INPUT_TOKENS, amount
from qc.harness.routers import LEARNED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray


_COLOURS = ("#0b62c4", "#d55e00", "#009e73", "#8a4fbf", "#b8860b", "#cc79a7", "#3a3f47", "#56b4e9")
_MARKERS = "osD^v<>P"
_PLOTTED_OPS = 10
_PLOTTED_CLASSES = 4
# A week with less than this part of the usual turns would show only noise.
_QUIET_WEEK = 0.2


def _axes(x_label: str, y_label: str, height: float = 3.6) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8.6, height), layout="constrained")
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return figure, axes


def _finish_shares(axes: Axes, top: float | None = 1.03) -> None:
    axes.set_ylim(0, top)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="#e4e7eb")
    axes.set_axisbelow(True)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)


def _date_ticks(axes: Axes, days: NDArray[np.datetime64]) -> None:
    ticks = days[:: 1 + len(days) // 7]
    axes.set_xticks(ticks, np.datetime_as_string(ticks), fontsize=9)


def _svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    with rc_context({"svg.hashsalt": "qc"}):
        figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()


def cost_by_day(board: CostBoard) -> bytes:
    figure = Figure(figsize=(8.6, 5), layout="constrained")
    above, below = figure.subplots(2, sharex=True)
    days = np.array([day.name for day in board.days], "datetime64[D]")
    # A day on which only subagents worked has no context.
    contexts = np.array([(it.mean_context, it.peak_context) for it in board.days], float)
    contexts[contexts == 0] = np.nan
    above.vlines(days, *contexts.T, color=_COLOURS[-1], linewidth=1, label="up to the peak")
    above.plot(days, contexts[:, 0], "o", markersize=3, color=_COLOURS[0], label="mean")
    stacked = np.zeros(len(days))
    for source, colour in zip(board.sources, _COLOURS, strict=False):
        costs = np.array([day.sources.get(source.name, 0) for day in board.days])
        below.bar(
            days, costs, 1 if len(days) > 30 else 0.8, stacked, color=colour, label=source.name
        )
        stacked += costs
    for axes, label, unit in (
        (above, "context, in tokens", INPUT_TOKENS),
        (below, f"cost, in {board.unit}", board.unit),
    ):
        axes.set(ylabel=label, ylim=(0, 1.06 * axes.dataLim.y1 or 1), axisbelow=True)
        axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _, unit=unit: amount(y, unit)))
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        axes.grid(axis="y", color="#e4e7eb")
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, fontsize=9)
    every_day = np.arange(days[0], days[-1] + 1)
    _date_ticks(below, every_day)
    below.set_xlim(days[0] - 2, days[-1] + 2)
    return _svg(figure)


def waste_shares(board: WasteBoard) -> bytes:
    figure, axes = _axes("", "", height=3)
    shares = [it.share for it in board.classes]
    bars = axes.barh([it.name for it in board.classes], shares, color=_COLOURS[0], height=0.7)
    axes.bar_label(bars, [f"{share:.1%}" for share in shares], padding=4)
    axes.invert_yaxis()
    axes.set_xticks([])
    return _svg(figure)


def waste_by_week(board: WasteBoard) -> bytes:
    figure, axes = _axes("", "share of the week's turns")
    usual = np.median([week.turns for week in board.weeks])
    weeks = [week for week in board.weeks if week.turns >= _QUIET_WEEK * usual]
    days = np.array([week.name for week in weeks], "datetime64[D]")
    for kind, colour, marker in zip(
        board.classes[:_PLOTTED_CLASSES], _COLOURS, _MARKERS, strict=False
    ):
        shares = [it.share for week in weeks for it in week.classes if it.name == kind.name]
        axes.plot(days, shares, marker=marker, markersize=4, color=colour, label=kind.name)
    _date_ticks(axes, days)
    _finish_shares(axes, top=None)
    return _svg(figure)


def accuracy_against_coverage(board: RoutersBoard) -> bytes:
    figure, axes = _axes("coverage", "accuracy")
    coverages = [point.coverage for point in board.curve]
    bounds = np.array([point.interval or (point.accuracy,) * 2 for point in board.curve])
    axes.fill_between(coverages, bounds[:, 0], bounds[:, 1], color=_COLOURS[0], alpha=0.13, lw=0)
    axes.plot(coverages, [p.accuracy for p in board.curve], ".-", color=_COLOURS[0], label=LEARNED)
    others = [s for s in board.scores().values() if s.name != LEARNED and s.accuracy is not None]
    for number, score in enumerate(others, 1):
        style = _MARKERS[number % len(_MARKERS)]
        colour = _COLOURS[1 + number % (len(_COLOURS) - 1)]
        axes.plot(score.coverage, score.accuracy or 0, style, color=colour, label=score.name)
    axes.set_xlim(0, 1.03)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _finish_shares(axes)
    return _svg(figure)


def recall_at_k(board: RecallBoard) -> bytes:
    figure, axes = _axes("ops proposed (k)", "true op among them")
    for row, colour, marker in zip(board.rows, _COLOURS, _MARKERS, strict=False):
        recalls = [row.recall[str(depth)] for depth in DEPTHS]
        axes.plot(DEPTHS, recalls, marker=marker, color=colour, label=row.name)
    axes.set_xticks(DEPTHS)
    _finish_shares(axes)
    return _svg(figure)


def op_transitions(board: OpsBoard) -> bytes:
    ops = [row.op for row in board.ops[:_PLOTTED_OPS]]
    shares = np.zeros((len(ops), len(ops)))
    for step in board.transitions:
        if step.source in ops and step.target in ops:
            shares[ops.index(step.source), ops.index(step.target)] = step.share
    figure, axes = _axes("to", "from", height=4.4)
    axes.pcolormesh(np.sqrt(shares), cmap="Blues", vmin=0, edgecolors="white", linewidth=1)
    axes.invert_yaxis()
    centres = np.arange(len(ops)) + 0.5
    axes.set_xticks(centres, ops, fontsize=9)
    axes.set_yticks(centres, ops, fontsize=9)
    for (row, column), share in np.ndenumerate(shares):
        if share >= 0.005:
            colour = "white" if share > shares.max() / 3 else "black"
            place = (centres[column], centres[row])
            axes.annotate(f"{share:.1%}", place, ha="center", va="center", color=colour, size=9)
    return _svg(figure)
