"""Fits `lookups.qcn`: the rankers of a lookup's files and blocks, and the answer's confidence."""
