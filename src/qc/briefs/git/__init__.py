"""Shows the views of git's that an agent would ask for first.

`choose_views` turns a `FirstLook` into views, or into silence. `reading` runs qc's own commands
for them in one fan-out, and `changes` parses what they print. `Screen` says which paths may be
named and which files shown, and `layout` fits the rest to a budget, as a `GitBrief`.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from qc.base.project import checkout_root
from qc.briefs.git.choice import choose_views, diff_limits
from qc.history.predict.first_look import FirstLook

__all__ = ["GitBrief", "brief_git", "choose_views", "show_views"]

_log = logging.getLogger(__name__)


class GitBrief(NamedTuple):
    """Holds the text, which is empty for silence, the commands that ran, and the views given."""

    text: str = ""
    commands: tuple[tuple[str, ...], ...] = ()
    views: tuple[str, ...] = ()


def brief_git(
    root: str, look: FirstLook, *, budget: int, allowed: Callable[[str], bool], seconds: float
) -> GitBrief:
    """Shows the views that `look` makes worth their characters, if any."""
    views = choose_views(look)
    _log.debug("git is the first look with chance %.2f; showing %s", look.git, views or "nothing")
    limits = diff_limits(look)
    return show_views(root, views, budget=budget, allowed=allowed, seconds=seconds, limits=limits)


def show_views(
    root: str,
    views: Collection[str],
    *,
    budget: int,
    allowed: Callable[[str], bool],
    seconds: float,
    limits: Mapping[str, int] | None = None,
) -> GitBrief:
    """Shows views of the checkout that holds `root`, in at most `budget` characters.

    `allowed` says whether a path may be named. It is given relative to `root`, or absolute if it
    lies outside. A view that fails, or is not ready within `seconds`, is left out. A diff
    that is longer than its entry in `limits`, or than the room left, is only summarised.
    """
    if not views or not (checkout := checkout_root(root)):
        return GitBrief()
    # Most prompts get no view, and need not import these.
    from qc.briefs.git.layout import lay_out
    from qc.briefs.git.reading import read_views
    from qc.briefs.git.screen import Screen

    reading = read_views(checkout, views, seconds)
    text, given = lay_out(reading, Screen(root, checkout, reading, allowed), budget, limits or {})
    return GitBrief(text, reading.commands, given)
