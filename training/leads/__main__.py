"""Fits the leads' weights on public agent logs, and validates them by leaving repositories out.

python -m training.leads TRANSCRIPTS entireio/cli=CLONE entireio/git-sync=CLONE ...
"""

from __future__ import annotations

import argparse
import os
import pickle
from pathlib import Path

from qc.answers.leads.ranking import WEIGHTS
from qc.harness.tables import format_tables
from qc.kernels.models.cache import shipped_path
from qc.kernels.models.network import save_networks
from training.leads import report
from training.leads.examples import FIRST_DAY, SESSION, TASKS, Example, collect
from training.leads.fitting import fit_networks, rank_held_out

MIN_REPOSITORIES = 3


def _examples(args: argparse.Namespace, name: str, clone: str) -> list[Example]:
    cached = args.cache and args.cache / f"{name.replace('/', '--')}.pickle"
    if cached and cached.exists():
        return list(pickle.loads(cached.read_bytes()))
    examples = collect(args.transcripts, args.tasks, name, Path(clone))
    if cached:
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(pickle.dumps(examples))
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.leads", description=__doc__)
    parser.add_argument("transcripts", type=Path, help="the unpacked public logs")
    parser.add_argument("clones", nargs="+", metavar="OWNER/NAME=PATH", help="a git clone")
    parser.add_argument("--tasks", type=Path, default=TASKS, help="default: %(default)s")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the replayed examples")
    parser.add_argument("--output", default=shipped_path(WEIGHTS), help="default: qc's own file")
    parser.add_argument("--ablate", action="store_true", help="measure each signal; write nothing")
    args = parser.parse_args()
    clones = dict(given.partition("=")[::2] for given in args.clones)
    if len(clones) < MIN_REPOSITORIES or not all(map(os.path.isdir, clones.values())):
        parser.error(f"give at least {MIN_REPOSITORIES} repositories, each as OWNER/NAME=FOLDER")
    if not args.tasks.is_file():
        parser.error(f"{args.tasks} is not there; name it with --tasks")

    examples = [example for clone in clones.items() for example in _examples(args, *clone)]
    if args.ablate:
        print(format_tables([report.ablation(examples)]))
        return
    rankings = rank_held_out(examples)
    fair = [r for r in rankings if r.example.setting in (SESSION, FIRST_DAY) and len(r.opened)]
    save_networks(args.output, fit_networks(examples, fair))
    os.chmod(args.output, 0o644)
    print(format_tables([report.by_repository(rankings), report.calibration_table(fair)]))


if __name__ == "__main__":
    main()
