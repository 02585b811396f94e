"""Makes a git brief: the output of `git status`, `git log` and `git diff`, sent with a prompt.

An agent that is asked to commit or review runs those commands first, which costs it a turn. Each
kind of output is called a view.

| Module    | Its job                                                       |
|-----------|---------------------------------------------------------------|
| `choice`  | picks the views, from a prediction of the agent's first turn  |
| `reading` | runs git, and parses it through `changes`                     |
| `base`    | finds the branch that the current one is compared with        |
| `screen`  | says which paths may be named, and whose lines may be shown   |
| `hunks`   | masks the secrets in a file's diff                            |
| `layout`  | writes the text within a budget, and says what was left out   |
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from qc.base.project import checkout_root, is_home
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
    root: str,
    look: FirstLook,
    *,
    budget: int,
    allowed: Callable[[str], bool],
    seconds: float,
    prompt: str = "",
) -> GitBrief:
    """Shows the views that the agent is likely to ask for, if any. See `show_views`."""
    views = choose_views(look)
    _log.debug("git is the first look with chance %.2f; showing %s", look.git, views or "nothing")
    limits = diff_limits(look)
    return show_views(
        root, views, budget=budget, allowed=allowed, seconds=seconds, limits=limits, prompt=prompt
    )


def show_views(
    root: str,
    views: Collection[str],
    *,
    budget: int,
    allowed: Callable[[str], bool],
    seconds: float,
    limits: Mapping[str, int] | None = None,
    prompt: str = "",
) -> GitBrief:
    """Shows views of the checkout that holds `root`, in at most `budget` characters.

    `allowed` says whether a path may be named. It is given relative to `root`, or absolute if it
    lies outside. `root` is the agent's starting folder: files outside it are named, but their
    lines are not shown. The `prompt` may name the branch to compare with.

    A view that fails, or is not ready within `seconds`, is left out, and the text says so. A diff
    that is longer than its entry in `limits`, or than the room left, is only summarised.
    """
    if not views or not (checkout := checkout_root(root)):
        return GitBrief()
    # Most prompts get no view, and need not import these.
    from qc.briefs.git.layout import lay_out
    from qc.briefs.git.reading import read_views
    from qc.briefs.git.screen import Screen

    # A repository at the home folder holds dotfiles. The other files there are not its business.
    lists_untracked = not is_home(checkout)
    reading = read_views(checkout, views, seconds, prompt=prompt, lists_untracked=lists_untracked)
    screen = Screen(root, checkout, reading, allowed)
    text, given = lay_out(reading, screen, budget, limits or {})
    return GitBrief(text, reading.commands, given)
