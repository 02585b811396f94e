"""Reads agents' logs into pairs. Pure Python, standard library only."""
