"""Runs other programs for qc, and holds the one policy for what may run unasked.

`running` judges a shell command in its folder, and runs it with or without a yes. `git` reads a
repository's objects without running anything that the repository configures.
"""
