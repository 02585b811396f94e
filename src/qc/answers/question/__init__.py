"""Parses a prompt, without looking at any repository.

`arguments` extracts the paths, symbols and search terms, using `chunks` to split the text and
`cues` to spot words such as "where is" or "tests". `report` takes a pasted bug report apart.
`wanted` parses a question about named symbols, such as "who calls X", and `frames` a stack trace.
"""
