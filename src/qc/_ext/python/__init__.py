"""Holds the Python twin of each module of `qc._ext`, under the same names and signatures.

A twin states the rules that the C follows, and tests check that both give the same bits. `index`
builds and searches segments, `tree` reads a working tree, `text` searches one file, `spawn` runs
commands, and `numeric`, `network` and `sparse` do arithmetic. Callers reach either form through
`qc._ext.backends`.
"""
