"""Scores every part of qc on sessions that it did not learn from."""
