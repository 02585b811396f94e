"""Lets qc mine the logs of Wren, a made-up agent that writes one line for each prompt.

{"wren": 1, "chat": "c1", "cwd": "/shop", "at": 1772355600, "said": "run the tests",
 "ran": [{"line": "make test", "code": 0}], "changed": ["cart.py"]}
"""

from collections.abc import Iterator
from typing import Any

import qc


class WrenReader:
    def folders(self) -> list[str]:
        return ["~/.wren/chats"]

    def recognises(self, record: dict[str, Any]) -> bool:
        return "wren" in record

    def read(self, records: Iterator[dict[str, Any]]) -> Iterator[qc.LoggedPrompt]:
        for number, record in enumerate(records):
            calls = [
                qc.Call("other", command=run["line"], succeeded=run["code"] == 0)
                for run in record.get("ran", [])
            ]
            calls += [qc.Call("edit", edits=(path,)) for path in record.get("changed", [])]
            yield qc.LoggedPrompt(
                id=str(number),
                session=record["chat"],
                folder=record["cwd"],
                time=record["at"],
                text=record["said"],
                calls=tuple(calls),
            )
