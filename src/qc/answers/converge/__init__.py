"""Turns a question into an `Answer`, by running its likeliest plans and choosing among them.

`question` compiles the text into plans, and `filling` gives each `clause` its arguments. For one
clause, a `State` holds what has been found so far, and an `Operator` is one way to improve on it.
Those in `verified`, `checked` and `nowhere` answer in a single step. Those in `referents` first
work out what a description or "it" means. For a ranked search, those in `opening` find files, and
those in `closing` pick their lines.

At each step `search` tries the operators that apply, and keeps the result that is nearest to an
answer. `choice` weighs the plans by how near each came, `resolve` words the winner as an answer,
and `masking` makes its text fit for a model. An engine runs the operators: `IndexEngine` on the
index, or that of `unix` by commands.
"""
