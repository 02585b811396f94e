"""Judges files and lines as answers to a lookup. `python -m training.lookups` fits the weights."""
