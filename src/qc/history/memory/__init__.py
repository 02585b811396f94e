"""Remembers which words led to which files, in an agent's sessions or in git's commits.

An episode is one prompt or commit: its words and its files. `episodes` reads a `Memory` of them,
`builder` writes one, and `training` rebuilds each project's when its history changes.
"""
