"""Ranks leads: the files that an agent is likely to open for a prompt.

A `Memory` records which words led to which files, in the agent's history or in git's commits, and
`Memories` holds both for a tree. `Candidates` gathers files from them and from the index, with
their features, and `rank_leads` scores those.
"""
