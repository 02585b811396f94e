"""Runs `qc status`. It changes nothing, and one broken part hides no other."""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from typing import Any

from qc import kernels
from qc.base.display import counted, printable
from qc.base.errors import InputError, QcError
from qc.base.home import home
from qc.base.project import checkout_root, project_root
from qc.base.settings import load_settings
from qc.base.version import QC_VERSION
from qc.briefs.hook import journal
from qc.briefs.hook.backoff import TRY_EVERY, losses_in
from qc.briefs.hook.briefed import repeated_looks
from qc.briefs.hook.journal import WITHHELD
from qc.briefs.hook.process import is_disabled
from qc.cli.installed import describe_installs, gather_installs
from qc.cli.options import command_parser
from qc.history.store.reading import History
from qc.index.folders import list_indexes
from qc.safety.running.git import why_too_old

_INDEXES_SHOWN = 5
RECENT_FAILURES = 5

_PROMPT_OUTCOMES = (
    WITHHELD,
    journal.ANSWERED,
    journal.SHOWN,
    journal.LED,
    journal.QUIET,
    journal.FAILED,
)


def _backend() -> dict[str, str]:
    backend = kernels.get()
    return {"name": backend.name, "instruction_set": backend.instruction_set}


def _history(project: str) -> dict[str, Any]:
    with History.open() as history:
        return asdict(history.counts()) | {"pairs_here": history.counts(project).pairs}


def _indexes() -> list[dict[str, Any]]:
    return [
        {"root": index.root, "bytes": index.size, "last_used": index.last_used}
        for index in list_indexes()
        if index.root
    ]


def _hook_counts(project: str | None) -> dict[str, Any]:
    entries = journal.entries(project)
    became = [(WITHHELD if it.arm == WITHHELD else it.outcome, it.reason) for it in entries]
    outcomes = Counter(outcome for outcome, _ in became)
    quiet = Counter(reason for outcome, reason in became if outcome == journal.QUIET)
    failures = [e for e in entries if e.outcome in (journal.FAILED, journal.REFRESH_FAILED)]
    refreshes = [entry.time for entry in entries if entry.outcome == journal.REFRESHED]
    return {
        **{outcome: outcomes[outcome] for outcome in _PROMPT_OUTCOMES},
        "since": entries[0].time if entries else None,
        "quiet_because": dict(quiet.most_common()),
        "refreshed": max(refreshes, default=None),
        "failures": [
            {"time": entry.time, "project": entry.project, "reason": entry.reason}
            for entry in failures[-RECENT_FAILURES:]
        ],
    }


def _backed_off(project: str | None) -> list[dict[str, Any]]:
    projects = [project] if project else sorted({it.project for it in journal.entries()})
    return [
        {"project": name, "kind": kind, **loss._asdict()}
        for name in projects
        for kind, loss in losses_in(name).items()
    ]


def gather(repo: str | None) -> dict[str, Any]:
    """Gathers the report.

    The hook's figures are for the project at `repo`, or with none for all projects.
    """
    folder = os.path.realpath(repo or ".")
    project, problems = project_root(folder), list[str]()

    def part(read: Callable[..., Any], *arguments: str | None) -> Any:
        try:
            return read(*arguments)
        except (QcError, OSError) as error:
            problems.append(str(error))
            return None

    problems += filter(None, [why_too_old()])
    return {
        "version": QC_VERSION,
        "home": home(),
        "project": project,
        "backend": part(_backend),
        "settings": part(lambda: load_settings()._asdict()),
        "history": part(_history, project),
        "indexes": part(_indexes),
        **gather_installs((project, checkout_root(folder) or folder, folder), problems),
        "hook": {
            **_hook_counts(repo and project),
            "briefs": part(repeated_looks, repo and project),
            "backed_off": part(_backed_off, repo and project),
        },
        "problems": problems,
    }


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
        f"answered {hook['answered'] + hook['shown']:,}{shown}, "
        f"sent {counted(hook['led'], 'other brief')}, "
        f"quiet {hook['quiet']:,}, failed {hook['failed']:,} since {_when(hook['since'])}"
    )
    if hook[WITHHELD]:
        lines.append(f"withheld {hook[WITHHELD]:,}, for the trial")
    if (briefs := hook["briefs"]) and briefs["mined"]:
        again, mined = briefs["looked_anyway"], briefs["mined"]
        lines.append(
            f"the agent made the same look anyway after {again:,} of {counted(mined, 'brief')} "
            f"({again / mined:.1%})"
        )
    lines += [
        f"{it['kind']} briefs back off in {it['project']}: {it['used']} of the last {it['briefs']} "
        f"were used, and {it['break_even']:.0%} would break even; 1 in {TRY_EVERY} is still sent"
        for it in hook["backed_off"] or ()
    ]
    lines += [f"quiet {count:,}: {reason}" for reason, count in hook["quiet_because"].items()]
    return lines + ([f"last refreshed {_when(hook['refreshed'])}"] if hook["refreshed"] else [])


def describe(report: dict[str, Any]) -> str:
    backend, settings, history = report["backend"], report["settings"], report["history"]
    sections = {
        "version": [report["version"]],
        "back end": backend and [f"{backend['name']} ({backend['instruction_set']})"],
        "data": [report["home"]],
        "settings": settings
        and [
            f"hook {settings['hook']}, threshold {settings['threshold']:g}, "
            f"record {'on' if settings['record'] else 'off'}",
            *(f"exclude {folder}" for folder in settings["exclude"]),
            *(f"log_folder {folder}" for folder in settings["log_folder"]),
        ],
        "mined": history and _mined(history),
        "indexed": None if report["indexes"] is None else _indexed(report["indexes"]),
        "installed": describe_installs(report),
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
    with_text = [
        entry
        for entry in journal.entries(repo and project_root(repo))
        if entry.text and entry.arm != WITHHELD
    ]
    entry = with_text[-1] if with_text else None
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
        "hook answered a lookup, sent another brief, stayed quiet or failed.",
        "qc status\nqc status --last",
    )
    parser.add_argument("--last", action="store_true", help="what the hook last told the model")
    parser.add_argument("--repo", metavar="DIR", help="count the hook's runs in this project only")
    args = parser.parse_args(argv)
    if args.repo is not None and not os.path.isdir(args.repo):
        raise InputError(f"{args.repo} is not a folder; name a project's with --repo")
    if args.last:
        return show_last(args.repo, args.json)
    report = gather(args.repo)
    print(json.dumps(report) if args.json else describe(report))
    return 0
