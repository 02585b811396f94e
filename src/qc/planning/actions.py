"""Names the actions: what a clause of a question asks qc to do with its topic."""

# Anything that needs a model: an order, an opinion, a reason, small talk.
OTHER = "other"

# Found by ranking.
LOCATE, DOCS, FILE, TEXT = "locate", "docs", "file", "text"

# About symbols. A bare name or "where is X" asks for `PLACE`: the definition, or any occurrence.
PLACE, DEFINITION, CALLERS, USES = "place", "definition", "callers", "uses"
SUBTYPES, IMPORTERS = "subtypes", "importers"
CALLEES, OUTLINE, TESTS, IMPACT = "callees", "outline", "tests", "impact"

MENTIONS = "mentions"

# About the history.
CHANGED, ADDED, REMOVED, RENAMED, COMMITS = "changed", "added", "removed", "renamed", "commits"

# About values.
VALUE, VARIABLE, ROUTE = "value", "variable", "route"

# About the project.
ABOUT, ENTRY, LICENCE, CI = "about", "entry", "licence", "ci"
VERSION, DEPENDENCIES, COMMAND = "version", "dependencies", "command"

RANKED = (LOCATE, DOCS, FILE, TEXT)
RELATIONS = (CALLERS, USES, SUBTYPES, IMPORTERS, CALLEES, OUTLINE, TESTS, IMPACT)
HISTORY = (CHANGED, ADDED, REMOVED, RENAMED, COMMITS)
VALUES = (VALUE, VARIABLE, ROUTE)
PROJECT = (ABOUT, ENTRY, LICENCE, CI, VERSION, DEPENDENCIES, COMMAND)
ACTIONS = (OTHER, *RANKED, PLACE, DEFINITION, *RELATIONS, MENTIONS, *HISTORY, *VALUES, *PROJECT)
