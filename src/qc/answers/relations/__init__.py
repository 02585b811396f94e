"""Finds where a name is defined, used, extended and imported, with every line verified.

The index proposes the files that have a name's term, and `index.symbols` says what each line is. A
`Sources` reads and parses those files, once each. Every search takes one, with a `Name` and a
`Scope`, and returns a `Found`: its `Site`s, best first. Only `completeness` may say that they
are all that there are. When there are none, `why_none` gives an `Absence`, which says what is
there instead. `look_up` does both for a parsed question.
"""
