"""Tells what a shell command is for, and whether it provably only reads.

`parser` turns text into a `syntax.Script` of simple `Command`s. `classify` hands each to its
program's judge: a function that returns the op, and notes files and anything that might write in
one `findings.Findings`. The result is a `Classification`. What is not proven to read is a write.
"""

from qc.safety.shell.classifier import Classification, classify

__all__ = ["Classification", "classify"]
