"""Reads the settings: `name = value` lines in `QC_HOME/settings`, which `qc config` edits."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from qc.base.errors import InputError
from qc.base.home import home_path, publish

# Clients pass on no more of a hook's text than this.
MAX_BRIEF_BUDGET = 10_000


class Settings(NamedTuple):
    """Holds the value of each setting in `SETTINGS`. A tuple takes one value from each line."""

    threshold: float = 0.7
    record: bool = True
    hook: str = "context"
    exclude: tuple[str, ...] = ()
    git_briefs: bool = True
    code_briefs: bool = True
    subagent_briefs: bool = True
    brief_budget: int = MAX_BRIEF_BUDGET
    trial: bool = False
    server: bool = True
    log_folder: tuple[str, ...] = ()
    index_include: tuple[str, ...] = ()
    index_exclude: tuple[str, ...] = ()
    price: tuple[str, ...] = ()

    def excludes(self, folder: str) -> bool:
        return any(_is_within(folder, top.rstrip("/")) for top in self.exclude)


def _is_within(folder: str, top: str) -> bool:
    """Says whether a folder is at or below `top`, also where names ignore case or Unicode form."""
    from unicodedata import normalize

    start = "/".join(folder.split("/")[: top.count("/") + 1])
    if start == top or normalize("NFD", start).casefold() != normalize("NFD", top).casefold():
        return start == top
    try:
        return os.path.samefile(start, top)
    except OSError:  # If both are gone, nothing shows that they differed.
        return os.path.exists(start) == os.path.exists(top)


def settings_path() -> str:
    return home_path("settings")


def check_threshold(value: float | str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise InputError(f"the threshold must be a number from 0 to 1, not {value!r}")


def _choice(**choices: object) -> Callable[[str, str], object]:
    def parse(name: str, text: str) -> object:
        if text not in choices:
            raise InputError(f"{name} must be {' or '.join(choices)}, not {text!r}")
        return choices[text]

    return parse


def folder_value(name: str, text: str) -> str:
    if not os.path.isabs(folder := os.path.expanduser(text)) or "\0" in folder:
        raise InputError(f"{name} takes a folder's absolute path, not {text!r}")
    return os.path.realpath(folder)


def _pattern(name: str, text: str) -> str:
    if not text or text[0] in "!#" or "\0" in text:
        raise InputError(f"{name} takes a pattern as in .gitignore, such as vendor/, not {text!r}")
    return text


def _budget(name: str, text: str) -> int:
    if not (text.isdecimal() and len(text) < 9 and int(text) <= MAX_BRIEF_BUDGET):
        raise InputError(f"{name} must be from 0 to {MAX_BRIEF_BUDGET} characters, not {text!r}")
    return int(text)


def parse_price(name: str, text: str) -> tuple[str, list[float]]:
    """Splits `MODEL=INPUT,OUTPUT[,READ[,WRITE[,HOUR]]]` into the pattern and its prices."""
    model, _, listed = text.rpartition("=")
    try:
        prices = [float(price.strip().lstrip("$")) for price in listed.split(",")]
    except ValueError:
        prices = []
    if not (model.strip() and 2 <= len(prices) <= 5 and all(0 <= it < 1e9 for it in prices)):
        raise InputError(
            f"{name} is MODEL=INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE[,HOUR_WRITE]]] for a million "
            f"tokens, such as 'claude-opus-*=5,25', not {text!r}"
        )
    return model.strip(), prices


class Setting(NamedTuple):
    """Describes a setting. `parse` takes its name and the text of one value."""

    parse: Callable[[str, str], object]
    meaning: str


_SWITCH = _choice(on=True, off=False)
SETTINGS = {
    "threshold": Setting(
        lambda _, text: check_threshold(text),
        "the confidence, from 0 to 1, at which a lookup counts as answered",
    ),
    "record": Setting(_SWITCH, "on or off; off stops all mining and the hook's journal"),
    "hook": Setting(
        _choice(context="context", answer="answer"),
        "context (add to the prompt) or answer (show an answer and skip the model)",
    ),
    "exclude": Setting(folder_value, "a folder that is never mined; may be given several times"),
    "git_briefs": Setting(_SWITCH, "on or off; whether a brief may show git's views"),
    "code_briefs": Setting(_SWITCH, "on or off; whether a brief may show code"),
    "subagent_briefs": Setting(_SWITCH, "on or off; whether subagents are briefed too"),
    "brief_budget": Setting(_budget, "the most characters in a brief"),
    "trial": Setting(_SWITCH, "on or off; on withholds half of the briefs, for `qc eval trial`"),
    "server": Setting(_SWITCH, "on or off; whether a resident server keeps qc warm"),
    "log_folder": Setting(folder_value, "a further folder of logs to mine; may be repeated"),
    "index_include": Setting(
        _pattern, "paths to index though left out by default; may be repeated"
    ),
    "index_exclude": Setting(_pattern, "paths to leave out of every index; may be repeated"),
    "price": Setting(
        lambda name, text: parse_price(name, text) and text,
        "MODEL=INPUT,OUTPUT for a million tokens, for `qc eval cost`; may be repeated",
    ),
}


def check_name(name: str) -> None:
    if name not in SETTINGS:
        raise InputError(f"there is no setting {name!r}; choose from {', '.join(SETTINGS)}")


def is_repeated(name: str) -> bool:
    return Settings._field_defaults.get(name) == ()


def parse_value(name: str, text: str) -> object:
    check_name(name)
    return SETTINGS[name].parse(name, text)


def read_lines() -> list[str]:
    try:
        with open(settings_path(), "rb") as file:
            return [
                os.fsdecode(line) for line in file.read().removeprefix(b"\xef\xbb\xbf").splitlines()
            ]
    except (FileNotFoundError, NotADirectoryError):
        return []


def write_lines(lines: list[str]) -> None:
    publish(settings_path(), (os.fsencode(f"{line}\n") for line in lines))


def split_line(line: str) -> tuple[str, str]:
    name, _, text = line.partition("=")
    return name.strip(), text.strip()


def load_settings() -> Settings:
    values: dict[str, Any] = {}
    for number, line in enumerate(read_lines(), 1):
        name, text = split_line(line)
        if not line.strip() or name.startswith("#"):
            continue
        try:
            value = parse_value(name, text)
        except InputError as error:
            raise InputError(f"{settings_path()}, line {number}: {error}") from None
        values[name] = (*values.get(name, ()), value) if is_repeated(name) else value
    return Settings(**values)
