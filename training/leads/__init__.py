"""Fits and validates the leads' weights: `python -m training.leads`."""
