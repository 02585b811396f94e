"""Reproduces the accuracy tables of docs/figures.md from pinned public data: `make figures`.

Each table is a function that takes a `Workspace` and yields `Table`s, and has a name in
`__main__.TABLES`. The data comes from `training.sources` and from the rows in `data/`. Unlike
`qc.harness`, which scores qc on a user's own history, this is not installed with qc.
"""

from pathlib import Path

DATA = Path(__file__).parent / "data"
