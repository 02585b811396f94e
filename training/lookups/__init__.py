"""Fits the networks of `answers.lookups`, and scores them on repositories left out of the fit."""
