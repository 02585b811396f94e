"""Makes briefs: the output of the look that a model would take first, to send with its prompt."""
