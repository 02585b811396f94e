"""What qc learns from the history, and the files that hold it."""
