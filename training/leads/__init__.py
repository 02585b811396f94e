"""Fits `leads.qcm`: the ranker of the files that an agent will open, and each one's chance."""
