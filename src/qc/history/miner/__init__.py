"""Brings the history up to date with the agents' logs, using only the standard library.

`discovery` finds each `LogFile`. `run.mine_logs` has the changed ones read by `qc.agents`, in
`workers` when there are many, hands them to the history's writer, and returns a `MiningReport`.
"""
