"""Predicts what an intent leads to: which op, or kind of tool call, and which first look.

An `OpModel` is a calibrated `Matrix` over the words and shape that `features` takes from an intent
and its `Context`. A `FirstLookModel` gives the chance that the agent begins with git's views or
with code, from what `look_features` takes from an `Opening`; `looks` reads the true `Look` off a
pair's calls. For each a prior ships with qc, and `training` and `look_training` keep the user's own
model in step with the history, using `fit` and `look_fit`.
"""
