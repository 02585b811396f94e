"""`qc config`."""

from __future__ import annotations

import json
import os

from qc.base import settings
from qc.base.errors import InputError
from qc.base.tables import format_table
from qc.cli.options import command_parser


def change(name: str, text: str | None, unset: bool) -> None:
    """Rewrite the lines of one setting, and leave the user's other lines as they are."""
    lines = settings.read_lines()
    # An unknown name is let through only to remove a line that has it.
    if not (unset and any(settings.split_line(line)[0] == name for line in lines)):
        settings.check_name(name)
    if text is None and not unset:
        raise InputError(f"give {name} a value, or pass --unset")
    if name == "exclude" and text:
        text = os.path.realpath(os.path.expanduser(text))
    if text is not None:
        if "\n" in text or "\r" in text or text != text.strip():
            raise InputError("a setting cannot hold a line break, or start or end with a blank")
        settings.parse_value(name, text)

    def is_replaced(line: str) -> bool:
        found_name, found_text = settings.split_line(line)
        return found_name == name and (name != "exclude" or text in (None, found_text))

    kept = [line for line in lines if not is_replaced(line)]
    settings.write_lines(kept if unset else [*kept, f"{name} = {text}"])


def run(argv: list[str]) -> int:
    parser = command_parser(
        "config",
        "Show the settings, or change one.",
        "qc config threshold 0.9\nqc config exclude ~/work/client",
    )
    parser.add_argument("name", nargs="?", help=", ".join(settings.MEANINGS))
    parser.add_argument("value", nargs="?")
    parser.add_argument("--unset", action="store_true", help="go back to the default")
    args = parser.parse_args(argv)
    if args.name:
        change(args.name, args.value, args.unset)
    elif args.unset:
        raise InputError(f"--unset needs a setting: {', '.join(settings.MEANINGS)}")
    current = settings.load_settings()
    if args.json:
        print(json.dumps(current._asdict()))
        return 0
    shown = current._asdict() | {
        "record": "on" if current.record else "off",
        "exclude": ", ".join(current.exclude),
    }
    rows = [(name, shown[name], meaning) for name, meaning in settings.MEANINGS.items()]
    print(format_table(("setting", "value", "meaning"), rows))
    return 0
