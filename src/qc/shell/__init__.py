"""Tells what a shell command is for, and whether it provably only reads."""

from qc.shell.classifier import Classification, classify

__all__ = ["Classification", "classify"]
