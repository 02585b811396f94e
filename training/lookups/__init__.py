"""Fits the networks of `qc.lookups`, and scores them on repositories left out of the fit."""
