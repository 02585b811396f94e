"""Remembers which words led to which files, in an agent's sessions or in git's commits.

`episodes` defines and reads such a `Memory`, `builder` writes one, and `training` keeps each
project's in step with the history.
"""
