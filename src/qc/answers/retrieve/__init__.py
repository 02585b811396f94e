"""Finds a question's candidate files in the index, and computes their ranking features.

`query` picks and weighs the search terms. `evidence` shortlists files by a cheap first score, the
"coarse" one, and fills a table of features for a ranker. `named` and `described` find files by
path, `phrases` finds runs of words in a file's text, and `contrast` explains a ranking.
"""
