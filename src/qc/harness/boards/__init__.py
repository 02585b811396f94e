"""Holds the boards: the evaluations that `qc eval` can print, one in each module.

Each makes a `qc.harness.tables.Board`. `routers`, `recall` and `verify` (which runs `contenders`)
start from `Folds`; `files` and `hook` from the `Trial`s of a replay; `ops`, `trace` and `recipes`
from the pairs alone; and `lookups` from labelled questions. `verdict` estimates the turns saved
from the hook's trials, and `summary` joins it with the main boards. `waste` counts the classes of
`qc.harness.waste`, and `trial` compares the halves of the live trial. `opening` words what all of
that means for the user, and `plots` draws it.
"""
