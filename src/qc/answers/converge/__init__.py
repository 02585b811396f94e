"""Turns a question into an `Answer`, by narrowing from no files, to some files, to exact lines.

`question` parses what was asked. A `State` holds the candidates found so far, and an `Operator` is
one way to improve on it. Those in `verified` answer a question about symbols in a single step. For
any other question, those in `opening` find files, and those in `closing` rank them and pick lines.

At each step `search` tries the operators that apply, and keeps the result that is nearest to a few
certain lines. `resolve` words the last state as an answer, and `masking` makes its text fit for a
model. An engine runs the operators: `IndexEngine` on the index, or that of `unix` by commands.
"""
