"""The command line. With `qc.agents`, the only code that prints or exits."""
