"""Fit the lookup networks and write them into the package, or score them instead.

Example: python -m training.lookups build/corpora --also queries.jsonl more-corpora --validate
"""

import argparse
import os
import tempfile
from pathlib import Path

from qc.answers.lookups.model import FILE_NAME
from qc.harness.boards.lookups import LookupsBoard
from qc.harness.tables import Table, format_tables, percent
from qc.kernels.models.cache import shipped_path
from qc.kernels.models.network import save_networks
from training.lookups.examples import examples_of
from training.lookups.fit import fit_model
from training.lookups.sets import OWN_LOOKUPS, load_searches, load_set
from training.lookups.validation import Validation, ask_fully, figures

# The own set is far the largest, and all in one voice.
_ALSO_WEIGHT = 2.0


def report(validation: Validation, ablate: bool) -> None:
    models = validation.models(without=set())
    whole = validation.outcomes(models, ask_fully)
    names = [labelled.name for labelled in validation.sets]
    for name, outcomes in zip(names, whole, strict=True):
        print(f"Set: {name}", format_tables(LookupsBoard(outcomes).tables()[:2]), "", sep="\n\n")
    rows = [
        [part, name, *map(percent, figures(outcomes).values())]
        for part, sets in (("nothing", whole), *(validation.ablations(models) if ablate else ()))
        for name, outcomes in zip(names, sets, strict=True)
    ]
    print(format_tables([Table("Left out", ["without", "set", *figures([])], rows)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that training.corpora filled")
    parser.add_argument(
        "--also", nargs=2, type=Path, metavar=("FILE", "CORPORA"), help="more labelled lookups"
    )
    parser.add_argument(
        "--searches",
        nargs=2,
        type=Path,
        metavar=("FILE", "TREES"),
        help="polyglot rows, and a folder with each one's checkout at OWNER/NAME",
    )
    parser.add_argument("--validate", action="store_true", help="score; write nothing")
    parser.add_argument("--ablate", action="store_true", help="also score without each part")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["QC_HOME"] = home
        sets = [load_set("own", OWN_LOOKUPS.glob("*.jsonl"), args.corpora)]
        if args.also:
            sets.append(load_set("also", args.also[:1], args.also[1], _ALSO_WEIGHT))
        if args.searches:
            sets += load_searches(*args.searches)
        examples = [example for labelled in sets for example in examples_of(labelled)]
        if args.validate or args.ablate:
            report(Validation(sets, examples), args.ablate)
        else:
            save_networks(shipped_path(FILE_NAME), fit_model(examples)._asdict())


if __name__ == "__main__":
    main()
