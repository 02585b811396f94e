"""Picks the command, and owns the exit codes: 0 answered or done, 1 not answered, 2 error."""

from __future__ import annotations

import gc
import logging
import os
import sys
from contextlib import suppress

from qc.base.display import printable
from qc.base.errors import QcError
from qc.base.settings import load_settings
from qc.base.version import QC_VERSION

# Each is `run(argv) -> int` in the module `qc.cli.NAME`, unless `_ENTRY_POINTS` names another.
# Only the chosen one is imported.
COMMANDS = {
    "ask": "answer a question about a repository",
    "brief": "print what the hook would send for a prompt",
    "do": "propose the command that this project uses for a task",
    "mine": "learn from coding agents' logs",
    "index": "build or refresh a repository's index",
    "audit": "list or search what the agents did",
    "eval": "score qc on sessions that it did not learn from",
    "install": "add the prompt hook to an agent",
    "uninstall": "remove the prompt hook from an agent",
    "hook": "the prompt hook, which an agent runs",
    "mcp": "serve qc to an agent over MCP",
    "status": "show what is mined, indexed and installed",
    "server": "show or stop the resident server",
    "config": "show or change the settings",
    "forget": "remove a project, a session or everything",
    "completion": "print the code that makes a shell complete qc",
}
_ENTRY_POINTS = {"uninstall": ("install", "run_uninstall"), "server": ("server_command", "run")}
# The first of these upgrades an older history, which takes a while.
_OPENING_THE_HISTORY = ("do", "mine", "audit", "eval", "status", "forget")
EXIT_ERROR = 2
EXIT_INTERRUPTED = 130


def usage() -> str:
    commands = "\n".join(f"  {name:10} {summary}" for name, summary in COMMANDS.items())
    return (
        f"usage: qc [--debug] COMMAND [--help] ...\n\ncommands:\n{commands}\n\n"
        'A first argument with a space in it is a question: `qc "who calls main"` is `qc ask`.\n'
        "`qc help COMMAND` explains a command, and -V or --version gives the version.\n"
        "--debug logs each decision to standard error.\n\n"
        'example:\n  qc ask "where do we sign the session cookie?"'
    )


def with_command(argv: list[str]) -> list[str]:
    """Reads `qc "who calls X"` as `qc ask`, as the native `qc` does."""
    return ["ask", *argv] if argv and " " in argv[0] else argv


class _LogFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(map(printable, super().format(record).split("\n")))


def dispatch(argv: list[str]) -> int:
    if "_ARGCOMPLETE" in os.environ:
        from qc.cli.completion import command_to_complete

        argv = command_to_complete(COMMANDS)
    if argv[:1] == ["--debug"]:
        handler = logging.StreamHandler()
        handler.setFormatter(_LogFormatter("%(relativeCreated)5d ms %(name)s: %(message)s"))
        logging.basicConfig(handlers=[handler])
        logging.getLogger("qc").setLevel(logging.DEBUG)
        argv = argv[1:]
    if not argv:
        print(usage(), file=sys.stderr)
        return EXIT_ERROR
    if argv[0] == "help":
        argv = [*argv[1:], "--help"]
    argv = with_command(argv)
    name = argv[0]
    if name in ("-h", "--help", "help", "-V", "--version"):
        print(f"qc {QC_VERSION}" if name in ("-V", "--version") else usage())
        return 0
    if name not in COMMANDS:
        raise QcError(f"there is no command {name!r}; choose from {', '.join(COMMANDS)}")
    module, function = _ENTRY_POINTS.get(name, (name, "run"))
    run = getattr(__import__(f"qc.cli.{module}", fromlist=[function]), function)
    if name not in _OPENING_THE_HISTORY:
        return int(run(argv[1:]))
    from qc.base.progress import reporting_to
    from qc.cli.terminal import progress_line

    with progress_line() as show, reporting_to(show):
        return int(run(argv[1:]))


def _replace_closed_streams() -> None:
    """Opens /dev/null for each stream that was closed at the start, which Python leaves None."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: SIM115


def _cause(error: Exception) -> str:
    # Of all that qc calls, only `os.getcwd` fails like this without naming a file.
    if isinstance(error, FileNotFoundError) and error.errno and error.filename is None:
        return "the current folder has been deleted; go to one that exists"
    return str(error)


def main(argv: list[str] | None = None) -> int:
    _replace_closed_streams()
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code = dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        return code
    except BrokenPipeError:
        # The reader has all that it wanted. Python would complain at exit without this.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (QcError, OSError) as error:
        print("qc:", "\n".join(map(printable, _cause(error).split("\n"))), file=sys.stderr)
        return EXIT_ERROR
    except MemoryError:
        print("qc: out of memory; allow it more, or give it less at a time", file=sys.stderr)
        return EXIT_ERROR
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED


def _start_server(name: str) -> None:
    """Starts a server for later calls. A failure is ignored, since this call has already run."""
    with suppress(QcError, OSError):
        if load_settings().server:
            from qc.cli.server.control import start

            start(name)


def script() -> int:
    """Runs a command as a process.

    The native `qc` runs this when no server answers, and passes on its own path and the name of
    the server that it looked for.
    """
    if sys.getfilesystemencoding() == "ascii":  # No question or path with an accent could be read.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    sys.argv[0] = os.environ.pop("_QC_PROGRAM", sys.argv[0])
    server = os.environ.pop("_QC_SERVER_NAME", "")
    if sys.argv[1:2] == ["do"]:
        gc.set_threshold(100_000)  # Its book is many small objects, none of them garbage.
    if not server and with_command(sys.argv[1:])[:1] not in (["ask"], ["brief"], ["hook"]):
        return main()
    gc.disable()  # These are over too soon to gain from collecting or tidying up.
    code = main()
    sys.stderr.flush()
    if server and code not in (EXIT_ERROR, EXIT_INTERRUPTED):
        _start_server(server)
    os._exit(code)
