"""Runs `qc ask -i`: fzf shows the rows and the preview that further calls of `qc ask` print.

fzf runs those calls through a shell. Their text is fixed: the options come in variables, fzf quotes
the question, and a row names its place in characters that mean nothing to a shell.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence

from qc.base.errors import InputError, QcError
from qc.cli.editor import command_to_open, editor
from qc.cli.fzf_rows import Target
from qc.cli.terminal import can_ask, run_in_front

_NO_FZF = (
    "-i needs fzf, which is not on PATH; install it with `apt install fzf` or `brew install fzf`, "
    "or from https://github.com/junegunn/fzf"
)
_NOTHING_CHOSEN, _CANCELLED = 1, 130
_LAYOUT = (
    *("--disabled", "--ansi", "--layout=reverse", "--prompt=qc> ", "--header-lines=1"),
    *("--delimiter=\t", "--with-nth=3..", "--no-hscroll", "--preview-window=down,55%,+{2}/2"),
)
# FZF_DEFAULT_OPTS may style it, but not change what is read or printed.
_OVERRIDES = (
    *("--no-multi", "--no-tac", "--no-read0", "--no-print0", "--no-print-query", "--no-expect"),
    *("--no-select-1", "--no-exit-0"),
)


def _own_command() -> list[str]:
    return [sys.executable, "-P", "-m", "qc"] if sys.argv[0].endswith(".py") else [sys.argv[0]]


def _choose(call: Sequence[str], question: str, has_colour: bool) -> tuple[int, str]:
    # This first call reports a bad option, and builds the index where no key can interrupt it.
    first = subprocess.run([*call, "--fzf=rows", "--", f" {question}"], stdout=subprocess.PIPE)
    if first.returncode:
        return first.returncode, ""
    variables = {f"_QC_WORD_{number}": word for number, word in enumerate(call)}
    command = "exec " + " ".join(f'"${name}"' for name in variables)
    # The space keeps a question such as "-" or "--help" from being read as anything else.
    reload = f"printf '\\t\\t'; {command} --fzf=rows -- ' '{{q}} 2>&1"
    fzf = [
        *("fzf", *_LAYOUT, *_OVERRIDES, *(() if has_colour else ["--color=bw"])),
        f"--query={question}",
        f"--bind=change:first+reload:{reload}",
        f"--preview={command} --fzf=preview -- {{1}}",
    ]
    # fzf's quoting is not right for every shell.
    environment = os.environ | variables | {"SHELL": "/bin/sh"}
    done = subprocess.run(
        fzf, input=b"\t\t" + first.stdout, stdout=subprocess.PIPE, env=environment
    )
    if done.returncode not in (0, _NOTHING_CHOSEN, _CANCELLED):
        raise QcError("fzf failed; check FZF_DEFAULT_OPTS, and that it is version 0.38 or later")
    return done.returncode, done.stdout.decode(errors="replace")


def run(question: str, options: Sequence[str], has_colour: bool) -> int:
    """`options` are those of `qc ask` that apply to each question."""
    is_attended = can_ask() and sys.stdout.isatty()  # The server hands the call back here.
    if not shutil.which("fzf"):
        raise QcError(_NO_FZF)
    if not is_attended:
        raise InputError("-i needs a terminal; in a pipe or a script, leave it out")
    chosen_editor = editor()
    call = [*_own_command(), "ask", *options, f"--color={'always' if has_colour else 'never'}"]
    # fzf would draw a control character in its prompt's line as it is.
    code, row = _choose(call, "".join(c if c.isprintable() else " " for c in question), has_colour)
    if code or not (target := Target.parse(row.partition("\t")[0])):
        return code or _NOTHING_CHOSEN
    if target.commit:
        print(target.commit)
        return 0
    failed = run_in_front(command_to_open(chosen_editor, target.path, target.line, target.column))
    if failed:
        raise QcError(f"the editor {chosen_editor[0]!r} ended with code {failed}")
    return 0
