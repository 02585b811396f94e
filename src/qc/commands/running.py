"""Runs a command in bash, whose grammar the classifier's proof is about.

That proof covers the command's text. A read that nobody confirmed also needs surroundings that
cannot turn it into something else: the programs on the path, bash's start-up, git's configuration.
"""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
from typing import TextIO

from qc import backends, fanout
from qc.base.errors import QcError
from qc.base.ops import READ
from qc.base.project import project_root
from qc.formats.exclusions import EXCLUSIONS
from qc.shell.classifier import classify, stays_in_folder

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
_OWN_SCOPES = ("system", "global", "command")
_SUBMODULE_MODE = b"160000 "
_GIT_SECONDS = 10.0
_GIT_OUTPUT_BYTES = 256 << 20


def obstacle_to_running_unasked(command: str, folder: str, checkout: str) -> str | None:
    """Says why a command needs a yes, or gives None if it provably only reads.

    `folder` is relative to `checkout`. The command is judged afresh: the history is not trusted for
    this.
    """
    found = classify(command)
    if found.effect != READ:
        return "it may write"
    if _names_secret_file(f"{folder}/ {command}"):
        return "it may show a secret file"
    if "git" not in found.programs:
        return None
    if not stays_in_folder(command):
        return "it may run git in another repository"
    return _obstacle_in_repository(os.path.join(checkout, folder), _guarded(checkout))


def _names_secret_file(text: str) -> bool:
    lines = EXCLUSIONS["secret"]
    patterns = backends.tree.Patterns("\n".join(lines).encode())
    for word in re.findall(r"[\w./-]+", text.lower()):
        ends = [slash.end() for slash in re.finditer(r"(?<=[^/])/", word)]
        for path in (word, *(word[:end] for end in ends)):
            line = patterns.match(path.lstrip("/").encode())
            if line >= 0 and not lines[line].startswith("!"):
                return True
    return False


def _obstacle_in_repository(folder: str, environment: dict[str, str]) -> str | None:
    """Says what this repository could make git run.

    Even `git status` runs the monitors, filters and hooks that a repository names.
    """

    def ask_git(*arguments: str) -> bytes | None:
        git = shutil.which("git", path=environment["PATH"])
        if git is None:
            return None
        (result,) = fanout.run(
            [(git, "-C", folder, "-c", "core.fsmonitor=false", *arguments)],
            timeout=_GIT_SECONDS,
            max_output=_GIT_OUTPUT_BYTES,
            env=environment,
        )
        return result.stdout if result.returncode == 0 else None

    unreadable = "git cannot say what this repository would have it run"
    if (listing := ask_git("config", "--list", "--show-scope", "--name-only", "-z")) is None:
        return unreadable
    fields = os.fsdecode(listing).split("\0")
    for scope, name in zip(fields[::2], fields[1::2], strict=False):
        if scope not in _OWN_SCOPES and not _INERT_SETTING.fullmatch(name):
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
    return kept | {"PATH": os.pathsep.join(path) or os.defpath, "GIT_OPTIONAL_LOCKS": "0"}


def run_unasked(command: str, folder: str, checkout: str, output: TextIO) -> int:
    return _run(command, folder, checkout, _guarded(checkout), subprocess.DEVNULL, output)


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
