"""Holds the boards: the evaluations that `qc eval` prints, one to a module.

`routers`, `recall` and `verify` cross-validate. `files` and `hook` replay the past, and `verdict`
turns the hook's replay into turns saved. `ops`, `trace`, `recipes` and `waste` need only the
history, `lookups` needs labelled questions, and `trial` reads the live randomised trial. `opening`,
`summary` and `plots` make the report of a plain `qc eval`.
"""
