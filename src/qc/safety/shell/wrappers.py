"""Lists programs that run another: each gives the words of the command that it wraps."""

from __future__ import annotations

from collections.abc import Callable

from qc.safety.shell.builtins import are_harmless_exports
from qc.safety.shell.facts import ScriptFacts
from qc.safety.shell.options import SafeOptions
from qc.safety.shell.syntax import Expansion, is_literal

Unwrap = Callable[[list[str], ScriptFacts], list[str]]


def _wrapper(short: str = "", long: str = "", *, own: int = 0, unsafe: str = "") -> Unwrap:
    """Describes a wrapper.

    `own` counts the wrapper's own operands. `unsafe` lists known options that write.
    """
    options = SafeOptions(short, long, leading=True)

    def unwrap(words: list[str], found: ScriptFacts) -> list[str]:
        arguments = options.scan(words)
        found.require(
            arguments.safe
            and not arguments.has(*unsafe.split())
            and all(map(is_literal, arguments.operands[:own]))
        )
        return arguments.operands[own:]

    return unwrap


def _unproven(short: str = "", long: str = "", *, own: int = 0) -> Unwrap:
    """Describes a wrapper that always counts as a write, such as `sudo` or `nohup`."""
    options = SafeOptions(short, long, leading=True)

    def unwrap(words: list[str], found: ScriptFacts) -> list[str]:
        found.require(False)
        return _split_assignments(options.scan(words).operands[own:])[1]

    return unwrap


def _split_assignments(words: list[str]) -> tuple[list[str], list[str]]:
    end = next((at for at, word in enumerate(words) if "=" not in word), len(words))
    return words[:end], words[end:]


_ENV = SafeOptions("i0u:C:", "ignore-environment null unset= chdir=", leading=True)
_XARGS = SafeOptions(
    "0a:d:E:I:i::L:l::n:P:rs:tx",
    """null arg-file= delimiter= replace max-lines max-args= max-procs= no-run-if-empty max-chars=
    verbose exit""",
    leading=True,
)


def _unwrap_env(words: list[str], found: ScriptFacts) -> list[str]:
    arguments = _ENV.scan(words)
    found.moves |= arguments.has("-C", "--chdir")
    assignments, command = _split_assignments(arguments.operands)
    found.require(arguments.safe and are_harmless_exports(assignments))
    return command


def _unwrap_xargs(words: list[str], found: ScriptFacts) -> list[str]:
    """Returns the command that xargs runs. What xargs reads may be anything, options included."""
    arguments = _XARGS.scan(words)
    markers = arguments.values("-I", "-i", "--replace")
    if arguments.has("-i", "--replace"):
        markers.append("{}")
    found.require(arguments.safe and len(markers) < 3 and all(map(is_literal, markers)))
    command = arguments.operands or ["echo"]
    for marker in markers[:2]:
        command = [_with_input(word, marker) for word in command]
    # A later -n or -L cancels the replacement, and the input is appended after all.
    if not markers or arguments.has("-n", "-L", "-l", "--max-args", "--max-lines"):
        command.append(Expansion("", many=True))
    return command


def _with_input(word: str, marker: str) -> str:
    if not is_literal(word):
        return Expansion(word, many=True)
    return Expansion(word, word[: word.find(marker)]) if marker in word else word


_RUNNER = _unproven(
    "p:w:n:c",
    """package= with= python= project= directory= extra= group= env-file= from= name= prefix=
    with-requirements= filter= workspace=""",
)

WRAPPERS: dict[str, Unwrap] = {
    "env": _unwrap_env,
    "xargs": _unwrap_xargs,
    "command": _wrapper("p"),
    "builtin": _wrapper(),
    "exec": _wrapper(),
    "time": _wrapper("pvlf:o:a", "portability verbose format= output=", unsafe="-o -a --output"),
    "nice": _wrapper("#n:", "adjustment="),
    "stdbuf": _wrapper("i:o:e:", "input= output= error="),
    **dict.fromkeys(
        ("timeout", "gtimeout"),
        _wrapper("k:s:v", "kill-after= signal= foreground preserve-status verbose", own=1),
    ),
    **dict.fromkeys(("sudo", "doas"), _unproven("u:g:p:C:D:h:", "user= group=")),
    **dict.fromkeys(("nohup", "setsid", "caffeinate", "xvfb-run", "cross-env", "rtk"), _unproven()),
    **dict.fromkeys(("ionice", "watch", "strace", "dotenv"), _unproven("c:n:e:o:", "interval=")),
    **dict.fromkeys(("flock", "taskset", "chroot"), _unproven("w:", own=1)),
}
_RUNNERS = ("npx", "bunx", "pnpx", "uvx")
_RUNNING_SUBCOMMANDS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(
        ("uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "conda", "mamba", "micromamba", "pixi"),
        ("run",),
    ),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "bundle", "mise"), ("exec", "dlx", "x")),
}


def unwrap_runner(program: str, words: list[str], found: ScriptFacts) -> list[str]:
    """Returns the command that `npx`, `uv run` or `pnpm exec` runs. Empty for any other program."""
    if program in _RUNNERS:
        return _RUNNER(words, found)
    for at, word in enumerate(words[:4]):
        if word in _RUNNING_SUBCOMMANDS.get(program, ()):
            command = words[at + 1 :]
            if program == "mise" and "--" in command:
                command = command[command.index("--") :]
            return _RUNNER(command, found)
    return []
