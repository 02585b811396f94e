"""Fits `briefs.qcn`: the ranker of the files in a code brief, and the decision to send one."""
