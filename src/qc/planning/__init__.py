"""Turns a question into its likeliest plans, without looking at any repository.

`actions` names what can be asked.
"""
