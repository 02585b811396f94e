"""Fits the networks of `qc.learn.lookups`, and scores them on repositories left out of the fit."""
