"""Holds the compiled routines: each `NAME.pyx` is thin Cython over the plain C in `c/NAME`.

Callers reach them through `qc._ext.backends`. Each module has a twin of the same name in
`qc._ext.python`, which gives its types and defines its results.
"""
