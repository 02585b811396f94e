"""Fits `briefs.qcn`: the decision to send a code brief."""
