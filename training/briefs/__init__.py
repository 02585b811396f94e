"""Fits `briefs.qcn`: the decision to send a map, and the ranker of the symbols in it."""
