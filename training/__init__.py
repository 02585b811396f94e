"""Fits the weights that qc ships, from pinned public sources. It is not installed with qc.

`make refit` runs one module for each weight file. Each is given a `Workspace`, takes its data from
`sources`, and hands the result to `weights.replace`. docs/refitting.md has the whole procedure.
"""
