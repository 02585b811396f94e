"""Holds the compiled routines: each `NAME.pyx` is thin Cython over the plain C in `c/NAME`.

Each module has a twin of the same name in `qc._ext.python`: plain Python that gives the same
results, and is the easier one to read. Callers reach either through `qc._ext.backends`. Both leave
files that are not UTF-8, and notebooks, to `conversion`.
"""
