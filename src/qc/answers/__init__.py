"""Answers `qc ask`: from a question to lines that were checked.

A `repository.Repository` owns one tree's index and models. `question` parses what was asked, and
`converge` searches for the answer, on the index or with the commands of `unix`. Its operators use
`relations` for questions about named symbols, and `retrieve` and `lookups` for those that describe
what they want. For anything else, `leads` ranks the files that are likely to be opened. `records`
defines the result.
"""
