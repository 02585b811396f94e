"""Gives the commands their table formatting."""

from qc.base.tables import format_table as format_table
