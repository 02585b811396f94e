"""Runs a command in bash, whose grammar the classifier's proof is about.

That proof covers the command's text. A read that nobody confirmed also needs surroundings that
cannot turn it into something else: the programs on the path, bash's start-up, git's configuration.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Callable
from functools import partial
from typing import TextIO

from qc import fanout
from qc.base.errors import QcError
from qc.base.ops import READ
from qc.base.project import project_root
from qc.safety.running.git import why_too_old
from qc.safety.running.git_reach import Shown, shown_by_git
from qc.safety.running.reach import (
    MAX_CHECKED_BYTES,
    SECRET,
    UNKNOWN,
    holds_secret,
    obstacle_in_reach,
)
from qc.safety.secrets.pages import is_password_page
from qc.safety.secrets.paths import is_secret_path
from qc.safety.shell.classifier import classify, stays_in_folder
from qc.safety.shell.parser import parse

_ALTERS_BASH = re.compile(r"BASH_ENV|ENV|SHELLOPTS|BASHOPTS|CDPATH|GLOBIGNORE|PS4|BASH_FUNC_.*")
# The settings of a repository's own that cannot make a reading git command start a program.
_INERT_SETTING = re.compile(
    r"""core\.(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|eol
      |precomposeunicode|autocrlf|safecrlf|hookspath|untrackedcache|sparsecheckout(?:cone)?)
    | remote\..*\.(?:url|pushurl|fetch|push|prune|tagopt|gh-resolved)
    | extensions\.(?:worktreeconfig|objectformat|refstorage)
    | lfs\.(?:repositoryformatversion|.*\.access|.*\.locksverify)
    | (?:commit|tag)\.gpgsign
    | (?:branch|user|pull|push|fetch|rebase|rerere|color|advice|init|gc|maintenance)\..*""",
    re.VERBOSE,
)
_REPOSITORY_SCOPES = ("local", "worktree")
_SUBMODULE_MODE = b"160000 "
_GIT_SECONDS = 10.0
_GIT_OUTPUT_BYTES = 256 << 20
_NAMES_ONLY = ("--name-only", "--no-renames", "--no-relative", "-z")
_TRACKED = ("ls-files", "--full-name", "-z", "--", ":/")
_STAGED = ("diff", "--cached", *_NAMES_ONLY)
_EVER_TRACKED = ("log", "--all", "--reflog", "--root", "-c", "--format=", *_NAMES_ONLY)
# Ends a read that would take for ever all the same, as a regular expression may.
_UNASKED_CPU_SECONDS = 60

_AskGit = Callable[..., bytes | None]


def obstacle_to_running_unasked(command: str, folder: str, checkout: str) -> str | None:
    """Says why a command needs a yes, or gives None if it is a read that can do no harm.

    `folder` is relative to `checkout`. The command is judged afresh: the history is not trusted for
    this.
    """
    found = classify(command)
    if found.effect != READ:
        return "it may write"
    if "git" in found.programs and not stays_in_folder(command):
        return "it may run git in another repository"
    obstacle = obstacle_in_reach(command, folder, checkout)
    if obstacle or "git" not in found.programs:
        return obstacle
    folder = os.path.join(checkout, folder)
    ask_git = partial(_ask_git, folder, _guarded(checkout))
    obstacle = _obstacle_in_repository(folder, ask_git)
    obstacle = obstacle or _obstacle_in_shown_files(set(shown_by_git(command)), ask_git)
    obstacle = obstacle or _obstacle_in_git_output(command, ask_git)
    return obstacle and (why_too_old(_guarded(checkout)) or obstacle)


def _ask_git(
    folder: str, environment: dict[str, str], *arguments: str, exit_codes: tuple[int, ...] = (0,)
) -> bytes | None:
    git = shutil.which("git", path=environment["PATH"])
    if git is None:
        return None
    (result,) = fanout.run(
        [(git, "-C", folder, "-c", "core.fsmonitor=", *arguments)],
        timeout=_GIT_SECONDS,
        max_output=_GIT_OUTPUT_BYTES,
        env=environment,
    )
    return result.stdout if result.returncode in exit_codes else None


def _obstacle_in_git_output(script: str, ask_git: _AskGit) -> str | None:
    """Looks for secrets in what git would print, once it is known that git would only read."""
    for words in (command.words for command in parse(script).commands):
        if words[:1] in (["bash"], ["sh"]):
            if obstacle := _obstacle_in_git_output(words[2], ask_git):
                return obstacle
        elif words[:1] == ["git"] and set(shown_by_git(shlex.join(words))) != {"names"}:
            output = ask_git(*words[1:], exit_codes=(0, 1, 128))
            if output is None or len(output) > MAX_CHECKED_BYTES:
                return UNKNOWN
            if holds_secret(output, "git.diff"):
                return SECRET
    return None


def _obstacle_in_shown_files(shown: set[Shown], ask_git: _AskGit) -> str | None:
    """Says whether git knows of a secret file among those whose text it may print."""
    if "anything" in shown:
        return UNKNOWN
    listings = []
    if shown - {"names"}:
        listings += [_TRACKED, _STAGED]
    if "past text" in shown:
        listings.append(_EVER_TRACKED)
    for listing in listings:
        if (names := ask_git(*listing)) is None:
            return UNKNOWN
        paths = set(os.fsdecode(names).split("\0"))
        if any(map(is_secret_path, paths)):
            return SECRET
        if any(map(is_password_page, paths)):
            return UNKNOWN
    return None


def _obstacle_in_repository(folder: str, ask_git: _AskGit) -> str | None:
    """Says what this repository could make git run.

    Even `git status` runs the monitors, filters and hooks that a repository names.
    """
    unreadable = "git cannot say what this repository would have it run"
    if (listing := ask_git("config", "--list", "--show-scope", "--name-only", "-z")) is None:
        return unreadable
    fields = os.fsdecode(listing).split("\0")
    for scope, name in zip(fields[::2], fields[1::2], strict=False):
        if scope in _REPOSITORY_SCOPES and not _INERT_SETTING.fullmatch(name):
            return f"this repository sets {name[:60]!a}, which may make git run a program"
    hook = ask_git("rev-parse", "--git-path", "hooks/post-index-change")
    files = ask_git("ls-files", "--stage", "-z", "--", ":/")
    if hook is None or files is None:
        return unreadable
    if os.path.lexists(os.path.join(folder, os.fsdecode(hook.removesuffix(b"\n")))):
        return "git may run this repository's post-index-change hook"
    if b"\0" + _SUBMODULE_MODE in b"\0" + files:
        return "git may run programs that a submodule configures"
    return None


def _guarded(checkout: str) -> dict[str, str]:
    """Returns the environment less what alters bash, and less the project's own programs."""
    tops = tuple(
        os.path.join(os.path.realpath(top), "") for top in (checkout, project_root(checkout))
    )
    path = [
        folder
        for folder in os.get_exec_path()
        if os.path.isabs(folder)
        and not any(f"{form}/".startswith(tops) for form in (folder, os.path.realpath(folder)))
    ]
    kept = {name: value for name, value in os.environ.items() if not _ALTERS_BASH.fullmatch(name)}
    quiet_git = {"GIT_OPTIONAL_LOCKS": "0", "GIT_PAGER": "cat", "GIT_NO_LAZY_FETCH": "1"}
    return kept | quiet_git | {"PATH": os.pathsep.join(path) or os.defpath}


def run_unasked(command: str, folder: str, checkout: str, output: TextIO) -> int:
    limited = f"ulimit -t {_UNASKED_CPU_SECONDS} 2>/dev/null; {command}"
    return _run(limited, folder, checkout, _guarded(checkout), subprocess.DEVNULL, output)


def run_confirmed(command: str, folder: str, checkout: str, output: TextIO) -> int:
    # With CDPATH, `cd build` could lead elsewhere than it reads.
    environment = {name: value for name, value in os.environ.items() if name != "CDPATH"}
    return _run(command, folder, checkout, environment, None, output)


def _run(
    command: str,
    folder: str,
    checkout: str,
    environment: dict[str, str],
    stdin: int | None,
    output: TextIO,
) -> int:
    bash = shutil.which("bash", path=_guarded(checkout)["PATH"] + os.pathsep + os.defpath)
    if bash is None:
        raise QcError("recipes run in bash, which is not on the PATH; install it")
    folder = os.path.realpath(os.path.join(checkout, folder))
    # Ctrl-C reaches the command too, which may need time to clean up.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        code = subprocess.call(
            # Without --norc, bash reads ~/.bashrc when it believes that ssh started it.
            [bash, "--norc", "-c", "--", command],
            cwd=folder,
            env=environment | {"PWD": folder},
            stdin=stdin,
            stdout=output,
        )
    finally:
        signal.signal(signal.SIGINT, previous)
    if code == -signal.SIGINT:
        raise KeyboardInterrupt
    return code
