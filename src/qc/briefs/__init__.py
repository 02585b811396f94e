"""Makes briefs: what a model would fetch first, sent along with its prompt.

`compose.Composer` predicts that first look, and joins the views of `git` and the map of `code` into
a `records.Brief`. `hook` sends it to an agent, and `fallback` to the model behind
`qc ask --fallback`. `wording` words an answer, and `safety` escapes text that could pass for
instructions.
"""
