"""Runs the command line, which with `qc.briefs.hook.process` is the only code that prints or exits.

`main` picks the command and owns the exit codes. Each command is a module with a `run(argv)`, built
on the parser in `options`. `terminal`, `colours`, `pager` and `interactive` deal with the person
at the terminal, and a piped `ask` imports none of them.
"""
