"""Runs `python -m qc`."""

import sys

from qc.cli.main import script

sys.exit(script())
