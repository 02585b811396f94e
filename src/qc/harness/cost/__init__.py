"""Prices the history, and finds what would save most of its cost.

`prices` weighs the kinds of token. `sessions` lines up each conversation's requests, `sources` says
where their cost went, `breakdown` sums it, and `unpriced` counts the rest. `savings` defines what
`advice` gathers: `compaction` replays sessions under a cap, `startup` finds a starting context that
grew, with `instructions` for the files behind it, and `habits` covers hooks, briefs and wasted
turns. `change` compares the time before a date and since.
"""
