"""Reads English prompts, without looking at any repository.

`words` splits a prompt, `lexicon` lists the word classes, and `shape` finds its verb and counts its
targets. A `context.Context` is the turn before it.
"""
