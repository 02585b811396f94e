"""Ranks files and lines for a lookup: a question that only asks where something is.

`files` ranks the shortlist from the index
alone, and `lines` reads the best files to pick lines. `confidence` estimates whether the first file
is right, and `objections` caps that estimate by rule. `model` loads the fitted networks.
"""

# The operators that can find a lookup's candidates. Ranking and judging depend on which did.
READ, FIND, DEFINE, MATCH, LOCATE = "read", "find", "define", "match", "locate"
# These find a file by its path, so what they lead to is its first lines.
BY_PATH = (READ, FIND)
