"""Mines made-up logs, and reads back what was stored."""

import os
from pathlib import Path

import qc
from qc.history.store.reading import History


def stored():
    """All that the history gives out, in its order."""
    with History.open() as history:
        return list(history.pairs(with_calls=False, unprompted=True))


def log_folder():
    return Path(os.environ["HOME"], "logs")


def mine(*logs, **options):
    """Writes the logs, over any earlier state of them, and mines all that were written so far."""
    log_folder().mkdir(exist_ok=True)
    for log in logs:
        log.write(log_folder())
    return qc.mine(log_folder(), **options)


def pairs_of(*logs):
    mine(*logs)
    return stored()


def outline(*logs):
    return [(pair.intent, *pair.ops) for pair in pairs_of(*logs)]


def kept_bytes():
    """The name and the content of every file under `QC_HOME`."""
    files = [path for path in Path(os.environ["QC_HOME"]).rglob("*") if path.is_file()]
    return b"\n".join(bytes(path) + b"\n" + path.read_bytes() for path in files)
