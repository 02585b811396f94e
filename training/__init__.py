"""Holds the commands that fit the weights which qc ships.

It is not part of the installed package.
"""
