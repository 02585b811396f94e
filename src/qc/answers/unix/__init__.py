"""Answers by running real unix commands, with no stored index.

A `Workspace` is a tree as those commands see it. `UnixEngine` runs the operators of `converge`
in one, and judges a `sample` of the files found with the same rankers as the index engine. The
`dispatcher` is a simpler rival to the search: it starts every likely read and picks by the output.
"""
