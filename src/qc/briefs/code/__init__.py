"""Chooses the code of a brief.

`files` ranks the files for a prompt, and `decision` says whether code is worth sending. `selection`
then picks the excerpts: `sources` cuts each file into passages, `signals` scores them against the
prompt's `terms`, and `packing` fills the budget with the best. `layout` writes the result.
"""
