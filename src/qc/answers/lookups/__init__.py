"""Ranks files and lines for a lookup: a question that only asks where something is.

`gate` gives the probability that a prompt is a lookup. `files` ranks the shortlist from the index
alone, and `lines` reads the best files to pick lines. `confidence` estimates whether the first file
is right, and `objections` caps that estimate by rule. `model` loads the fitted networks.
"""
