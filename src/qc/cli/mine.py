"""Runs `qc mine`."""

from __future__ import annotations

import json
from dataclasses import asdict

from qc.agents.registry import CLIENTS
from qc.base.display import printable
from qc.base.errors import InputError
from qc.cli.options import command_parser
from qc.cli.terminal import progress_line
from qc.history.mine import mine
from qc.history.miner.report import RECORDING_OFF, MiningReport


def parse_map(text: str) -> tuple[str, str]:
    old, _, new = text.partition("=")
    if not old or not new:
        raise InputError(f"--map takes OLD=NEW, two folders, not {text!r}")
    return old, new


def describe_step(done: int, total: int) -> str:
    return f"reading logs: {done:,} of {total:,}" if done < total else "learning"


def describe(report: MiningReport) -> str:
    if RECORDING_OFF in report.skipped:
        return "Recording is off, so nothing was mined. `qc config record on` turns it on."
    if report.files or report.unchanged:
        lines = [
            f"logs:  {report.files:,} read, {report.unchanged:,} unchanged",
            f"pairs: {report.pairs:,} new, {report.updated:,} updated, "
            f"{report.total_pairs:,} in all",
        ]
    else:
        lines = ["No logs to read. Name a log or a folder of logs; these were searched:"]
        lines += [f"  {printable(path)}" for path in report.searched]
    if report.skipped:
        lines += ["skipped:", *(f"{n:7,} {reason}" for reason, n in report.skipped.items())]
    return "\n".join(lines)


def run(argv: list[str]) -> int:
    agents = ", ".join(client.title for client in CLIENTS.values())
    notes = " ".join(client.log_note for client in CLIENTS.values() if client.log_note)
    parser = command_parser(
        "mine",
        f"Learn from the logs of coding agents: {agents}. Only new and changed logs are read, and "
        f"none is ever written to. {notes}",
        "qc mine\nqc mine ~/old-logs --map '/Users/*/shop=~/code/shop'",
    )
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="logs or folders (default: the agents' own)"
    )
    parser.add_argument(
        "--map",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="count work in the folder OLD, which may hold *, as work in NEW, from now on",
    )
    args = parser.parse_intermixed_args(argv)
    remap = [parse_map(text) for text in args.map]
    with progress_line() as show:
        report = mine(
            args.paths or None,
            remap=remap,
            progress=lambda done, total: show(describe_step(done, total)),
        )
    print(json.dumps(asdict(report)) if args.json else describe(report))
    return 0
