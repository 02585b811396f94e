"""Finds the model turns that a session could have done without.

`turns.Turn` is one reply of the model's, with its calls and its cost. Each `classes.WasteClass`
picks out the turns of one kind, and `remedies` words what the evidence says would spare them.
"""
