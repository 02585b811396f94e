"""Reads the formats that need no grammar, and readies the others' text for theirs.

Each scanner takes a text and adds to its `Findings`. Most first hide comments and strings with
`source.Source`, and then match the heads of definitions with regular expressions. Every pattern
must take linear time, since nothing can interrupt one.
"""
