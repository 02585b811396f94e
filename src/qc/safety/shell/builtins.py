"""Judges the shell's own commands, and the variables that a script may set and still only read."""

from __future__ import annotations

import re
from itertools import pairwise

from qc.base.ops import INSPECT, RUN_SCRIPT
from qc.safety.shell.facts import SKIPPED, Judge, ScriptFacts
from qc.safety.shell.options import SafeOptions
from qc.safety.shell.syntax import Expansion, is_literal, may_become_option

_HARMLESS_IN_ENVIRONMENT = re.compile(
    r"LANGUAGE|TZ|TERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR(_FORCE)?|CI"
    r"|GREP_COLORS?|LS_COLORS|TIME_STYLE|GIT_OPTIONAL_LOCKS|GIT_TERMINAL_PROMPT"
)
# In some other encodings a backslash may be half of a character, and quotes then pair otherwise.
_PLAIN_LOCALE = re.compile(r"|C|POSIX|\w+\.(?i:utf-?8)")
# The variables that a script may safely set. Without `export`, an assignment affects programs only
# if the name is already exported or special to the shell. Such names are in capitals, except for a
# few of zsh's, such as `path`.
_SCRIPTS_OWN = re.compile(
    r"(?!(?:cd|f|man|module_|mail)?path$|.*_(?:proxy|config_.*)$)[a-z_][a-zA-Z0-9_]*|[A-Z]\d?"
    r"|(?:(?:SRC|LOG|OUT|TEST|BASE|ROOT|REPO|PROJECT|TARGET)_)?(?:FILES?|DIR|ROOT|NAME)"
    r"|SRC|LOG|OUT|BASE|REPO|TARGET|PATTERN|BRANCH|COMMIT|SHA|COUNT|LINE|START|END|ID|PKG"
)
_READ = SafeOptions("rsd:n:N:t:u:p:", leading=True)
_SET = re.compile(r"[-+][euxvfo]+|pipefail|errexit|nounset|xtrace")
_ARITHMETIC_TESTS = frozenset({"-eq", "-ne", "-lt", "-le", "-gt", "-ge"})
_PRINTF_ASSIGNS = re.compile(r"%[^a-zA-Z%]*+[hjlLtz]*+n")


def is_harmless_export(name: str, value: str) -> bool:
    if name in ("PAGER", "GIT_PAGER"):
        return is_literal(value) and value in ("", "cat")
    if name == "LANG" or name.startswith("LC_"):
        return _PLAIN_LOCALE.fullmatch(value) is not None
    return _HARMLESS_IN_ENVIRONMENT.fullmatch(name) is not None


def is_harmless_assignment(name: str, value: str) -> bool:
    return _SCRIPTS_OWN.fullmatch(name) is not None or is_harmless_export(name, value)


def are_harmless_exports(words: list[str]) -> bool:
    return all(is_literal(word) and is_harmless_export(*word.partition("=")[::2]) for word in words)


def _judge_inert(words: list[str], found: ScriptFacts) -> str:
    return SKIPPED


def _judge_cd(words: list[str], found: ScriptFacts) -> str:
    folders = [word for word in words if word not in ("-L", "-P", "--")]
    found.moves = True
    found.folder = found.locate(folders[0]) if folders else None
    return SKIPPED


def _judge_popd(words: list[str], found: ScriptFacts) -> str:
    found.moves = True
    found.folder = None
    return SKIPPED


def _judge_export(words: list[str], found: ScriptFacts) -> str:
    found.require(words == ["-p"] or (all("=" in w for w in words) and are_harmless_exports(words)))
    return SKIPPED


def _judge_set(words: list[str], found: ScriptFacts) -> str:
    found.require(all(map(_SET.fullmatch, words)))
    return SKIPPED


def _judge_read(words: list[str], found: ScriptFacts) -> str:
    arguments = _READ.scan(words)
    found.require(arguments.safe and all(map(_SCRIPTS_OWN.fullmatch, arguments.operands)))
    return SKIPPED


def _judge_printf(words: list[str], found: ScriptFacts) -> str:
    """Judges `printf`. `-v` and `%n` assign to a name, and so evaluate its subscript."""
    if words[:1] == ["--"]:
        words = words[1:]
    elif words:
        found.require(not words[0].startswith("-v") and not may_become_option(words[0]))
    if words:
        alone = len(words) == 1 and not getattr(words[0], "many", False)
        found.require(alone or (is_literal(words[0]) and not _PRINTF_ASSIGNS.search(words[0])))
    return SKIPPED


def _judge_test(words: list[str], found: ScriptFacts) -> str:
    """Judges `test`.

    `-v` evaluates the subscript of the name after it, and an expansion may become `-v`.
    """
    found.require(
        "-v" not in words
        and not any(may_become_option(word) and getattr(word, "many", False) for word in words)
        and not any(
            may_become_option(word) and (isinstance(after, Expansion) or "[" in after)
            for word, after in pairwise(words)
        )
    )
    return INSPECT


def _judge_conditional(words: list[str], found: ScriptFacts) -> str:
    """Judges a conditional.

    Within `[[`, the two sides of a numeric comparison are evaluated as arithmetic.
    """
    found.require("-v" not in words)
    for left, right in pairwise(words):
        if left in _ARITHMETIC_TESTS or right in _ARITHMETIC_TESTS:
            side = right if left in _ARITHMETIC_TESTS else left
            found.require(side.isdigit() or side in ("$?", "$#"))
    return INSPECT


def _judge_unproven(words: list[str], found: ScriptFacts) -> str:
    found.require(False)
    return SKIPPED


def _judge_source(words: list[str], found: ScriptFacts) -> str:
    found.require(False)
    return RUN_SCRIPT


def _judge_number(words: list[str], found: ScriptFacts) -> str:
    found.require(all(word.isdigit() or word == "$?" for word in words))
    return SKIPPED


BUILTINS: dict[str, Judge] = {
    **dict.fromkeys(("echo", "true", "false", ":"), _judge_inert),
    **dict.fromkeys(("exit", "return", "break", "continue", "shift", "wait"), _judge_number),
    **dict.fromkeys(
        ("local", "declare", "typeset", "readonly", "unset", "shopt", "trap", "alias", "let"),
        _judge_unproven,
    ),
    **dict.fromkeys(("ulimit", "umask", "disown", "mapfile", "setopt", "hash"), _judge_unproven),
    **dict.fromkeys(("source", "."), _judge_source),
    "cd": _judge_cd,
    "pushd": _judge_cd,
    "popd": _judge_popd,
    "export": _judge_export,
    "set": _judge_set,
    "read": _judge_read,
    "printf": _judge_printf,
    "test": _judge_test,
    "[": _judge_test,
    "[[": _judge_conditional,
}
