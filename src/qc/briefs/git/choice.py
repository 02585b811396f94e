"""Decides whether git's views are worth showing, which, and how long a diff may be."""

from __future__ import annotations

from qc.history.predict.first_look import FirstLook
from qc.history.predict.looks import BRANCH, BRANCH_DIFF, BRANCH_STAT, DIFF, LOG, STAT, STATUS

# Nothing is shown unless the agent is at least this likely to begin with git.
MIN_CHANCE = 0.35
# One extra turn of the agent's costs as much as carrying this many characters through a session.
CHARACTERS_PER_TURN = 6800
# A diff this short costs little more than its summary.
SHORT_DIFF_CHARACTERS = 800

# One missing view costs the agent its turn after all, so the short ones always go together.
_ALWAYS = (STATUS, BRANCH, LOG, STAT, DIFF)
# Each other view is shown if an agent that begins with git is at least this likely to ask for it.
_MIN_CHANCES = {BRANCH_STAT: 0.03, BRANCH_DIFF: 0.05}


def choose_views(look: FirstLook) -> tuple[str, ...]:
    """Lists the views to show; none means silence. It runs no command."""
    if look.git < MIN_CHANCE:
        return ()
    return (*_ALWAYS, *(view for view, least in _MIN_CHANCES.items() if look.views[view] >= least))


def diff_limits(look: FirstLook) -> dict[str, int]:
    """Gives the most characters for each diff. The likelier it is needed, the longer it may be."""
    odds = {it: look.views[it] / max(1 - look.views[it], 0.01) for it in (DIFF, BRANCH_DIFF)}
    return {it: SHORT_DIFF_CHARACTERS + int(CHARACTERS_PER_TURN * odds[it]) for it in odds}
