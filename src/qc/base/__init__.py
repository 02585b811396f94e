"""Holds the plumbing that every other package may use. It imports none of them.

`errors` has the exceptions, `home` and `settings` the user's data folder, and `project` tells which
repository a folder belongs to. `files` is the one way to read a regular file and `locks.Lock` the
one lock. `ops` names what an agent does, and `literals` types those names for mypy.
"""
