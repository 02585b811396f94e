"""Ranks leads: the files that an agent is likely to open for a prompt that is not a lookup.

`memories` loads which words led to which files, in past sessions and in git's commits. `signals`
gathers candidate files from those and from the index, and computes their features. `ranking` scores
them.
"""
