"""Decides what may be run, stored and shown.

`shell` tells whether a command only reads. `secrets` finds and masks credentials. `running` holds
the policy for what may run unasked, and runs qc's own git commands.
"""
