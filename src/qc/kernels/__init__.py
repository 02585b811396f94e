"""Compiled routines, their Python twins, and the choice between them."""
