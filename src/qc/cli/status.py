"""`qc status`."""

from __future__ import annotations

import json
import os
import sys
from datetime import datetime
from typing import Any

from qc.base.errors import InputError
from qc.base.plurals import counted
from qc.base.quoting import printable
from qc.cli import status_report as status
from qc.cli.options import command_parser
from qc.clients import registry as clients
from qc.hooks.process import is_disabled

_INDEXES_SHOWN = 5


def _when(time: float) -> str:
    return datetime.fromtimestamp(time).strftime("%Y-%m-%d %H:%M")


def _mined(history: dict[str, Any]) -> list[str]:
    if not history["prompts"]:
        return ["nothing; `qc mine` reads your agents' logs"]
    return [
        f"{counted(history['pairs'], 'pair')} ({history['pairs_here']:,} in this project) from "
        f"{counted(history['sessions'], 'session')} in {counted(history['projects'], 'project')}",
        f"{_when(history['oldest'])} to {_when(history['newest'])}",
    ]


def _indexed(indexes: list[dict[str, Any]]) -> list[str]:
    lines = [
        f"{index['root']}  {index['bytes'] / 1e6:.1f} MB, used {_when(index['last_used'])}"
        for index in indexes[:_INDEXES_SHOWN]
    ]
    if len(indexes) > _INDEXES_SHOWN:
        lines.append(f"and {len(indexes) - _INDEXES_SHOWN:,} more")
    return lines or ["nothing; the first `qc ask` in a project indexes it"]


def _hook(hook: dict[str, Any]) -> list[str]:
    lines = ["turned off by QC_DISABLE"] if is_disabled() else []
    if hook["since"] is None:
        return [*lines, "no run is on record"]
    shown = f" ({hook['shown']:,} without the model)" if hook["shown"] else ""
    lines.append(
        f"answered {hook['answered'] + hook['shown']:,}{shown}, led {hook['led']:,}, "
        f"quiet {hook['quiet']:,}, failed {hook['failed']:,} since {_when(hook['since'])}"
    )
    lines += [f"quiet {count:,}: {reason}" for reason, count in hook["quiet_because"].items()]
    return lines + ([f"last refreshed {_when(hook['refreshed'])}"] if hook["refreshed"] else [])


def describe(report: dict[str, Any]) -> str:
    backend, settings, history = report["backend"], report["settings"], report["history"]
    installed = [f"{clients.NAMES[it['agent']]}: {it['file']}" for it in report["installed"]]
    sections = {
        "version": [report["version"]],
        "back end": backend and [f"{backend['name']} ({backend['instruction_set']})"],
        "data": [report["home"]],
        "settings": settings
        and [
            f"hook {settings['hook']}, threshold {settings['threshold']:g}, "
            f"record {'on' if settings['record'] else 'off'}",
            *(f"exclude {folder}" for folder in settings["exclude"]),
        ],
        "mined": history and _mined(history),
        "indexed": None if report["indexes"] is None else _indexed(report["indexes"]),
        "installed": installed or ["nowhere; `qc install claude` or `qc install codex`"],
        "hook": _hook(report["hook"]),
        "failures": [f"{_when(it['time'])}  {it['reason']}" for it in report["hook"]["failures"]],
        "problems": report["problems"],
    }
    return "\n".join(
        f"{'' if number else title:10} {printable(line)}"
        for title, lines in sections.items()
        for number, line in enumerate(lines or ())
    )


def show_last(repo: str | None, as_json: bool) -> int:
    entry = status.last_told(repo)
    if as_json:
        names = ("time", "project", "session", "outcome", "text")
        print(json.dumps(entry and {name: getattr(entry, name) for name in names}))
    elif entry:
        print(printable(f"{_when(entry.time)}, in {entry.project}:"), file=sys.stderr)
        print("\n".join(map(printable, entry.text.split("\n"))))
    else:
        print("Nothing that the hook told a model is on record.", file=sys.stderr)
    return 0 if entry else 1


def run(argv: list[str]) -> int:
    parser = command_parser(
        "status",
        "Show what is mined, indexed and installed, which back end is in use, and how often the "
        "hook answered, led, stayed quiet or failed.",
        "qc status\nqc status --last",
    )
    parser.add_argument("--last", action="store_true", help="what the hook last told the model")
    parser.add_argument("--repo", metavar="DIR", help="count the hook's runs in this project only")
    args = parser.parse_args(argv)
    if args.repo is not None and not os.path.isdir(args.repo):
        raise InputError(f"{args.repo} is not a folder; name a project's with --repo")
    if args.last:
        return show_last(args.repo, args.json)
    report = status.gather(args.repo)
    print(json.dumps(report) if args.json else describe(report))
    return 0
