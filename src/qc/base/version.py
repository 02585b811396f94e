"""Holds qc's version, where every package can import it."""

QC_VERSION = "0.1.0"
