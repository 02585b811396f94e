"""Fits the weights of code briefs on public agent logs, and scores them on repositories left out.

python -m training.briefs TRANSCRIPTS OPENINGS CACHE entireio/cli=CLONE entireio/git-sync=CLONE ...
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from qc.briefs.code.model import WEIGHTS
from qc.kernels.models.cache import shipped_path
from qc.kernels.models.network import Network, save_networks, sigmoid
from training.briefs.examples import examples_of, outcomes
from training.briefs.fitting import Situation, fit_files, fit_speak, situations
from training.briefs.openings import Corpus
from training.listwise import scores_of

MIN_REPOSITORIES = 3
# A shorter text is no brief to speak of, though its characters count if it is unused.
_BRIEF_CHARACTERS = 1000
_OP_MODEL = ("look.code", "look.git")


def _spoken(known: Sequence[Situation], name: str, without: Sequence[str]) -> set[tuple[str, int]]:
    """Decides for one repository's prompts, by a network that was fitted on the others'."""
    network = fit_speak([it for it in known if it.opening.repository != name], without)
    own = [it for it in known if it.opening.repository == name]
    chances = map(sigmoid, scores_of(network, [it.row for it in own]).tolist())
    return {it.opening.key for it, p in zip(own, chances, strict=True) if p >= it.least_chance}


def _report(
    corpora: Sequence[Corpus], rankers: Mapping[str, Network], known: Sequence[Situation]
) -> None:
    arms = {"as shipped": (), "without the op model": _OP_MODEL}
    rows: dict[str, list[tuple[int, bool, bool]]] = {arm: [] for arm in arms}
    for corpus in corpora:
        spoken = {arm: _spoken(known, corpus.name, without) for arm, without in arms.items()}
        made = outcomes(corpus, rankers[corpus.name], set().union(*spoken.values()))
        for arm, keys in spoken.items():
            for opening in corpus.openings():
                size, is_used = made[opening.key] if opening.key in keys else (0, False)
                rows[arm].append((size, is_used, not opening.is_delegated))
    for arm, results in rows.items():
        sizes, used, visible = map(np.array, zip(*results, strict=True))
        spoke = sizes >= _BRIEF_CHARACTERS
        print(
            f"{arm}: spoke on {spoke.mean():.3f}, precision {used[spoke & visible].mean():.3f}, "
            f"{(sizes * ~used)[visible].mean():.0f} unused characters a prompt"
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.briefs", description=__doc__)
    parser.add_argument("transcripts", type=Path, help="the unpacked public logs")
    parser.add_argument("openings", type=Path, help="each log's prompts and the files then opened")
    parser.add_argument("cache", type=Path, help="a folder that keeps the replayed examples")
    parser.add_argument("clones", nargs="+", metavar="OWNER/NAME=PATH", help="a git clone")
    parser.add_argument("--output", default=shipped_path(WEIGHTS), help="default: qc's own file")
    parser.add_argument("--score", action="store_true", help="make the briefs and judge them")
    args = parser.parse_args()
    clones = dict(given.partition("=")[::2] for given in args.clones)
    if len(clones) < MIN_REPOSITORIES or not all(map(os.path.isdir, clones.values())):
        parser.error(f"give at least {MIN_REPOSITORIES} repositories, each as OWNER/NAME=FOLDER")

    given = args.transcripts, args.openings
    corpora = [Corpus(name, *given, clone, args.cache) for name, clone in clones.items()]
    examples = {corpus.name: examples_of(corpus) for corpus in corpora}
    everything = [example for own in examples.values() for example in own]
    rankers = {
        name: fit_files([it for it in everything if it.opening.repository != name])
        for name in examples
    }
    known = [it for name, own in examples.items() for it in situations(own, rankers[name])]
    save_networks(args.output, {"files": fit_files(everything), "speak": fit_speak(known)})
    os.chmod(args.output, 0o644)
    if args.score:
        _report(corpora, rankers, known)


if __name__ == "__main__":
    main()
