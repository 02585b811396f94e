"""Names the ways in which a lookup's candidates can have been found, which judging depends on."""

READ, FIND, DEFINE, CALLERS, MATCH, LOCATE = "read", "find", "define", "callers", "match", "locate"
# These find a file by its path, so what they lead to is its first lines.
BY_PATH = (READ, FIND)
