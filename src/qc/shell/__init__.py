"""Parses shell commands and tells their op-kind and effect."""
