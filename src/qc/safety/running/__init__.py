"""Runs other programs for qc, and holds the one policy for what may run unasked.

`running` judges a shell command in its folder, and runs it with or without a yes. `reach` and
`git_reach` tell it what a read could show. `git` runs qc's own git commands, with `git_filters`, so
that they run nothing that the repository configures, and `git_runner` gives them a deadline.
"""
