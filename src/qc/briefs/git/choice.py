"""Decides whether git's views are worth showing, and which."""

from __future__ import annotations

from qc.op_model.first_look import FirstLook
from qc.op_model.looks import BRANCH, BRANCH_DIFF, BRANCH_STAT, DIFF, LOG, STAT, STATUS

# The least chance of a look at git at which anything is shown.
MIN_CHANCE = 0.4
# The least chance of each view, given a look at git. One view missing costs the agent its turn
# after all, so a short view needs little.
MIN_VIEW_CHANCES = {
    STATUS: 0.0,
    BRANCH: 0.0,
    LOG: 0.05,
    STAT: 0.05,
    DIFF: 0.15,
    BRANCH_STAT: 0.08,
    BRANCH_DIFF: 0.15,
}


def choose_views(look: FirstLook) -> tuple[str, ...]:
    """Lists the views to show; none means silence. It runs no command."""
    if look.git < MIN_CHANCE:
        return ()
    return tuple(view for view, least in MIN_VIEW_CHANCES.items() if look.views[view] >= least)
