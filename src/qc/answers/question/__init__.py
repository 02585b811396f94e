"""Reads a prompt, without looking at any repository.

`parse_arguments` gives its `Arguments`: the paths, symbols and `Term`s to look for. A pasted
`Report` is first taken apart, so that its title counts most. `shape_of` gives a prompt's `Shape`:
its verb and how many targets it has. A `Context` is the turn before it. A question about named
symbols is parsed whole, into a `Wanted` relation of some `Name`s, and a stack trace into `Frame`s.
"""
