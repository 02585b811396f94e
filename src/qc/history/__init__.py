"""Keeps the user's past sessions, and what is learned from them.

`mine` has the `miner` read the agents' logs into the `store`, and then refreshes what `derived`
lists: the models of `predict`, and each project's `memory` of files. `search` finds past prompts
and commands, `recipes` proposes a command for `qc do`, and `forget` removes any of it.
"""
