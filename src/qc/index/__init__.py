"""The memory-mapped index of a tree."""
