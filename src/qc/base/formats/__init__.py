"""Defines the layouts and constants that the C, its Python twins and their callers share.

`mapped` is the container of every index and model file. `segment` lays out the index of some files
and names its features, and a `Request` is a query over it. `tree` lays out the listing of a tree,
`rules` holds what a listing is made under, and `exclusions` names what it leaves out by default.
"""
