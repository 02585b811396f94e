"""Reads a prompt, without looking at any repository.

`parse_arguments` gives its `Arguments`: the paths, symbols and `Term`s to look for. `shape_of`
gives its `Shape`: its verb and how many targets it has. A `Context` is the turn before it.
"""
