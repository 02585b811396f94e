"""Fit the lookup networks and write them into the package.

Example: python -m training.lookups build/corpora --also queries.jsonl other-corpora
"""

import argparse
import os
import tempfile
from pathlib import Path

from qc.learn.lookups.model import FILE_NAME
from qc.learn.network import save_networks, shipped_path
from training.lookups.examples import OWN_LOOKUPS, examples_of, load_set
from training.lookups.fit import fit_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that training.corpora filled")
    parser.add_argument("--also", nargs=2, type=Path, metavar=("FILE", "CORPORA"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["QC_HOME"] = home
        labelled = load_set(OWN_LOOKUPS.glob("*.jsonl"), args.corpora)
        if args.also:
            labelled += load_set(args.also[:1], args.also[1])
        save_networks(shipped_path(FILE_NAME), fit_model(list(examples_of(labelled))).as_dict())


if __name__ == "__main__":
    main()
