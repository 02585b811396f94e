"""Keeps a memory-mapped index of a tree up to date.

An `IndexStore` hands out the current `Index`. A `Generation` is one state of it, made of `Layer`s:
a base, and deltas for what has changed since. A layer holds `Segment`s, which index the files'
text, and a `Snapshot` of the paths that a `Walker` listed under each folder's `Scope`. Together
those snapshots are the `Manifest`. At each ask a `Checker` compares it with the disk, by a sweep or
through a `Watcher`, and `refresh` answers any change with a new delta or a new base.
"""
