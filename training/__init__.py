"""Commands that fit the weights which qc ships. Not part of the installed package."""
