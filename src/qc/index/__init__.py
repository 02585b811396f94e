"""Keeps a memory-mapped index of a tree up to date.

An `IndexStore` hands out the current `Index`: a base `Segment`, and a delta segment of the files
that have changed since. A `Generation` is one stored state of both, with its `Manifest`, the
`Snapshot`s of the tree's paths that a `Walker` made. At each ask a sweep stats those paths, and
`refresh` answers any change with a new delta or a new base.
"""
