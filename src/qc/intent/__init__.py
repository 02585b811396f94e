"""Reads a prompt: its verb, its arity and the arguments that it names."""
