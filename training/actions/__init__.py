"""Fits `split.qcm` and `actions.qcm`, which turn a question into plans."""
