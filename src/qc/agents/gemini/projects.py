"""Finds the folder that a chat of Gemini CLI's belongs to, which no record of it names."""

from __future__ import annotations

import hashlib
from pathlib import PurePath

from qc.agents.fields import as_folder, as_record
from qc.agents.lines import MAX_LINE_BYTES, parse_object
from qc.base.files import read_regular

_HASH_CHARS = 12


def _text(path: PurePath) -> str:
    return read_regular(str(path), MAX_LINE_BYTES).decode("utf-8-sig", "replace")


def project_folder(log: str, project_hash: str) -> str:
    """Returns the folder, or else `gemini-HASH`, which `qc mine --map` can map to a folder.

    Chats lie in `.gemini/tmp/PROJECT/chats`. Older versions left no `.project_root` in PROJECT.
    """
    chats = next((above for above in PurePath(log).parents if above.name == "chats"), None)
    if chats:
        if folder := as_folder(_text(chats.parent / ".project_root").strip("\r\n")):
            return folder
        registry = parse_object(_text(chats.parent.parent.parent / "projects.json"))
        for folder in as_record(registry.get("projects")):
            if hashlib.sha256(folder.encode("utf-8", "replace")).hexdigest() == project_hash:
                return as_folder(folder)
    return project_hash and f"gemini-{project_hash[:_HASH_CHARS]}"
