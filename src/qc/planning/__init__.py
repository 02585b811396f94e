"""Turns a question into its likeliest plans, without looking at any repository.

`tokens` cuts the text, and `spelling` mends slips. `split` finds the clauses, and in each one the
action's words and the arguments. `model` gives each of the `actions` its probability, and
`proposals` combines these into plans. `learning` fits the model to prompts.
"""
