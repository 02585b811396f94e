"""One module per `qc eval` board."""
