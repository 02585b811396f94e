"""Predicts which op, or kind of tool call, an intent leads to.

An `OpModel` is a calibrated `Matrix` over the words and shape that `features` takes from an intent
and its `Context`. A prior ships with qc, and `training` keeps the user's own model in step with the
history, using `fit`.
"""
