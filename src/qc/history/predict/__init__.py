"""Predicts what an agent would do for a prompt, with two linear models.

The op model (`model`, `features`, `fit`, `training`) predicts the op: the kind of tool call, such
as a search or an edit. The first-look model (`first_look` and the `look_` modules) predicts whether
the agent's first turn would read git's views (status, diff, log and the like), code, or neither.
`looks` labels past turns for it.

Each ships with default weights, its prior, and is refitted to the user's history.
`action_training` does the same for the action model of `qc.planning`.
"""
