"""Parses a prompt, without looking at any repository.

`topic` reads what a clause is about, and `names` a symbol's name. `arguments` extracts the paths,
symbols and search terms for a ranked search, using `cues` to spot words such as "tests". `report`
takes a pasted bug report apart, and `frames` a stack trace.
"""
