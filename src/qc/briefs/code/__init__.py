"""Makes the map of a brief, and the little code that goes with it.

`files` ranks the files for a prompt, and `decision` says whether a map is worth sending. `mapping`
then lists its `parts`: the files with their `symbols`, the `mentions` of the prompt's names and
texts, and the `dependents` of a change. `answering` makes parts of an answer instead, and `layout`
writes as many as fit.
"""
