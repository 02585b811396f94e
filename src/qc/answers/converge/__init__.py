"""Turns a question into an `Answer`, by a search.

A `Question` is a parsed intent. A `State` holds the candidate files found for it, at some
precision, and has a distance from the goal of verified lines. An `Operator` is one move: it holds
its precondition, its effect on a state, and the unix command that it stands for. `verified` lists
the operators that settle a question about symbols in one move, `opening` those that find files for
any other, and `closing` those that narrow files to lines.

`search` takes the move that lowers the distance most until none does, and `resolve` words the last
state as an answer. An `Engine` runs the moves: `IndexEngine` in process, or `unix` by commands.
"""
