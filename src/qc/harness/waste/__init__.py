"""Finds the model turns that a session could have done without.

`turns` splits a prompt's work into the model's replies, each with its calls and cost. `classes`
detects each kind of waste, and `remedies` suggests lines for the agent's instructions file.
"""
