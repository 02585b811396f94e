"""Thin Cython over plain C. Only `qc.kernels` and `qc.fanout` import it."""
