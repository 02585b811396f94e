"""Finds the line that gives a setting its value, reads a variable, or registers a route.

The index proposes lines, and their shapes decide. `expressions` cuts a value out of source,
`settings` reads what a line sets, `wanted` what a topic asks for, and `ranking` matches the two for
`defaults`. `variables` and `flags` judge the lines that have a name. `routes` matches a URL with
what `registrations` and `file_routes` declare.
"""

from __future__ import annotations

from qc.answers.deadline import in_time
from qc.answers.findings import Finding, Inquiry
from qc.answers.values.defaults import find_default
from qc.answers.values.routes import find_route
from qc.answers.values.variables import find_variable
from qc.planning.actions import ROUTE, VALUE, VARIABLE

_OPERATORS = {VALUE: find_default, VARIABLE: find_variable, ROUTE: find_route}
ACTIONS = tuple(_OPERATORS)


def find_value(inquiry: Inquiry) -> Finding | None:
    """Answers one of `ACTIONS`, or gives None if the topic is no setting, variable or route."""
    if not inquiry.topic.text.strip():
        return None
    return in_time(lambda: _OPERATORS[inquiry.action](inquiry))
