"""Stores, loads and fits the two kinds of model that qc uses.

A `Matrix` is a linear model over hashed features, which `linear` fits. A `Network` is a small
scorer over named features. `cache` reads each model file once, and `weights/` holds the files that
ship with qc.
"""
