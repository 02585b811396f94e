"""Runs `qc config`."""

from __future__ import annotations

import json
import os

from qc.base import settings
from qc.base.display import format_table
from qc.base.errors import InputError
from qc.cli.options import command_parser


def change(name: str, text: str | None, unset: bool) -> None:
    """Rewrite the lines of one setting, and leave the user's other lines as they are."""
    lines = settings.read_lines()
    # An unknown name is let through only to remove a line that has it.
    if not (unset and any(settings.split_line(line)[0] == name for line in lines)):
        settings.check_name(name)
    if text is None and not unset:
        raise InputError(f"give {name} a value, or pass --unset")
    if (
        text
        and name in settings.SETTINGS
        and settings.SETTINGS[name].parse is settings.folder_value
    ):
        text = os.path.realpath(os.path.expanduser(text))
    if text is not None:
        if "\n" in text or "\r" in text or text != text.strip():
            raise InputError("a setting cannot hold a line break, or start or end with a blank")
        settings.parse_value(name, text)

    def is_replaced(line: str) -> bool:
        found_name, found_text = settings.split_line(line)
        return found_name == name and (not settings.is_repeated(name) or text in (None, found_text))

    kept = [line for line in lines if not is_replaced(line)]
    settings.write_lines(kept if unset else [*kept, f"{name} = {text}"])


def _spelled(value: object) -> object:
    if isinstance(value, bool):
        return "on" if value else "off"
    return ", ".join(value) if isinstance(value, tuple) else value


def run(argv: list[str]) -> int:
    parser = command_parser(
        "config",
        "Show the settings, or change one.",
        "qc config threshold 0.9\nqc config exclude ~/work/client",
    )
    name = parser.add_argument("name", nargs="?", help=", ".join(settings.SETTINGS))
    vars(name)["completer"] = lambda **_: list(settings.SETTINGS)
    parser.add_argument("value", nargs="?")
    parser.add_argument("--unset", action="store_true", help="go back to the default")
    args = parser.parse_args(argv)
    if args.name:
        change(args.name, args.value, args.unset)
    elif args.unset:
        raise InputError(f"--unset needs a setting: {', '.join(settings.SETTINGS)}")
    current = settings.load_settings()
    if args.json:
        print(json.dumps(current._asdict()))
        return 0
    rows = [(n, _spelled(getattr(current, n)), it.meaning) for n, it in settings.SETTINGS.items()]
    print(format_table(("setting", "value", "meaning"), rows))
    return 0
