"""The user's settings: `name = value` lines in `QC_HOME/settings`, which `qc config` edits.

The format is this plain because `ask` and the hook read it, and cannot afford `tomllib`.
"""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from qc.base.errors import InputError
from qc.base.home import home_path, publish

MEANINGS = {
    "threshold": "the confidence, from 0 to 1, at which a lookup counts as answered",
    "record": "on or off; off stops all mining and the hook's journal",
    "hook": "context (add to the prompt) or answer (show an answer and skip the model)",
    "exclude": "a folder that is never mined; may be given several times",
}
_CHOICES: dict[str, dict[str, object]] = {
    "record": {"on": True, "off": False},
    "hook": {"context": "context", "answer": "answer"},
}


class Settings(NamedTuple):
    threshold: float = 0.7
    record: bool = True
    hook: str = "context"
    exclude: tuple[str, ...] = ()

    def excludes(self, folder: str) -> bool:
        return any(f"{folder}/".startswith(f"{top.rstrip('/')}/") for top in self.exclude)


def settings_path() -> str:
    return home_path("settings")


def check_threshold(value: float | str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise InputError(f"the threshold must be a number from 0 to 1, not {value!r}")


def check_name(name: str) -> None:
    if name not in MEANINGS:
        raise InputError(f"there is no setting {name!r}; choose from {', '.join(MEANINGS)}")


def parse_value(name: str, text: str) -> object:
    check_name(name)
    if name == "threshold":
        return check_threshold(text)
    if name == "exclude":
        if not os.path.isabs(folder := os.path.expanduser(text)) or "\0" in folder:
            raise InputError(f"exclude takes a folder's absolute path, not {text!r}")
        return os.path.realpath(folder)
    if text not in _CHOICES[name]:
        raise InputError(f"{name} must be {' or '.join(_CHOICES[name])}, not {text!r}")
    return _CHOICES[name][text]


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
    values: dict[str, Any] = {"exclude": ()}
    for number, line in enumerate(read_lines(), 1):
        name, text = split_line(line)
        if not line.strip() or name.startswith("#"):
            continue
        try:
            value = parse_value(name, text)
        except InputError as error:
            raise InputError(f"{settings_path()}, line {number}: {error}") from None
        values[name] = (*values[name], value) if name == "exclude" else value
    return Settings(**values)
