"""Tells what a shell command is for (its op), and whether it provably only reads.

`parser` turns the text into simple commands. `classifier` passes each to its program's judge: a
function that returns the op, and records the files and any possible write in a `ScriptFacts`.
Whatever is not proven to only read counts as a write.
"""

from qc.safety.shell.classifier import Classification, classify

__all__ = ["Classification", "classify"]
