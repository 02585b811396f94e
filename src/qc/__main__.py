"""`python -m qc`."""

import sys

from qc.cli.main import main

sys.exit(main())
