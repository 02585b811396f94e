"""Fit the lookup networks and write them into the package, or score them instead.

Example: python -m training.lookups build/corpora --also queries.jsonl more-corpora --validate
"""

import argparse
import os
import tempfile
from pathlib import Path

from qc.harness.boards.lookups import LookupsBoard, summarise
from qc.harness.tables import Table, format_tables, percent
from qc.lookups.model import FILE_NAME
from qc.models.cache import shipped_path
from qc.models.network import save_networks
from training.lookups.examples import OWN_LOOKUPS, examples_of, load_set
from training.lookups.fit import fit_model
from training.lookups.validation import Validation, ask_fully

SET_NAMES = ("own", "also")


def report(validation: Validation, ablate: bool) -> None:
    models = validation.models(without=set())
    whole = validation.outcomes(models, ask_fully)
    for name, outcomes in zip(SET_NAMES, whole, strict=False):
        print(f"Set: {name}", format_tables(LookupsBoard(outcomes).tables()[:2]), "", sep="\n\n")
    if ablate:
        rows = [
            [part, name, *map(percent, summarise(outcomes).values())]
            for part, sets in (("nothing", whole), *validation.ablations(models))
            for name, outcomes in zip(SET_NAMES, sets, strict=False)
        ]
        print(format_tables([Table("Ablations", ["without", "set", *summarise([])], rows)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that training.corpora filled")
    parser.add_argument(
        "--also", nargs=2, type=Path, metavar=("FILE", "CORPORA"), help="more labelled lookups"
    )
    parser.add_argument("--validate", action="store_true", help="score; write nothing")
    parser.add_argument("--ablate", action="store_true", help="also score without each part")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["QC_HOME"] = home
        sets = [load_set(OWN_LOOKUPS.glob("*.jsonl"), args.corpora)]
        if args.also:
            sets.append(load_set(args.also[:1], args.also[1]))
        examples = [example for labelled in sets for example in examples_of(labelled)]
        if args.validate or args.ablate:
            report(Validation(sets, examples), args.ablate)
        else:
            save_networks(shipped_path(FILE_NAME), fit_model(examples)._asdict())


if __name__ == "__main__":
    main()
