"""Stores what was mined in one SQLite file: the user's own data, from which the rest is derived.

A `records.Pair` is a prompt with the `records.Call`s that the agent made for it. `store.History`
reads pairs, `writer.Writer` adds the `entries.LogContents` of a log, and `forgetting` removes them.
`places` ties a logged folder to its project. `database` opens the file, in the format of `schema`.
`fulltext` keeps the index by which it is searched.
"""
