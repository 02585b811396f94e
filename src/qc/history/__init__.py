"""Stores the user's past agent sessions, and what is learned from them.

The unit is a pair: one prompt, and the tool calls that followed it. `mine` has the `miner` read the
agents' logs into the `store`, and then rebuilds what `derived` lists: the models in `predict`, and
each project's `memory` of files. `search` finds past prompts and commands, `recipes` proposes a
command for `qc do`, and `forget` removes any of it.
"""
