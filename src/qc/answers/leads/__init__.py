"""Ranks leads: the files that an agent is likely to open for a prompt. Briefs map the same files.

`memories` loads which words led to which files, in past sessions and in git's commits. `candidates`
gathers files from those, from the index and from what the prompt has `named`. `signals` computes
their features, with `links`, `pairs`, `verbatim` and `dumps`, and `ranking` scores them.
"""
