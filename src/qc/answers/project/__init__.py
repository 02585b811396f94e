"""Answers what a project's own manifests say of it. They are only read: nothing is ever run.

A `Project` lists the files and the packages, and says which package a topic means. `manifests` and
`requirements` read what each ecosystem declares, `toolchains` where a language's version is pinned,
and `tasks` what can be run. The other modules each answer one or two actions.
"""

from __future__ import annotations

from qc.answers.deadline import in_time
from qc.answers.findings import Finding, Inquiry
from qc.answers.project.commands import find_command
from qc.answers.project.entries import find_entry
from qc.answers.project.identity import find_about, find_licence
from qc.answers.project.packages import Project
from qc.answers.project.versions import find_dependencies, find_version
from qc.answers.project.workflows import find_ci
from qc.planning import actions

_OPERATORS = {
    actions.ABOUT: find_about,
    actions.ENTRY: find_entry,
    actions.LICENCE: find_licence,
    actions.CI: find_ci,
    actions.VERSION: find_version,
    actions.DEPENDENCIES: find_dependencies,
    actions.COMMAND: find_command,
}
ACTIONS = tuple(_OPERATORS)


def find_in_project(inquiry: Inquiry) -> Finding | None:
    """Answers one of `ACTIONS`, or gives None if no manifest speaks of the topic."""
    return in_time(lambda: _OPERATORS[inquiry.action](Project(inquiry)))
