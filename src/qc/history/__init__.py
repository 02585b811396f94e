"""The store of mined pairs. Pure Python, standard library only."""
