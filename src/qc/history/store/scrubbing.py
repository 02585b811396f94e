"""Takes the secrets out of what an earlier release stored, and changes nothing else."""

from __future__ import annotations

import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from qc.base.files import read_regular
from qc.base.home import home_path, publish
from qc.base.locks import Lock
from qc.safety.secrets import find_secrets
from qc.safety.secrets.redaction import masked, redact

# What is learned from the prompts' words. The next mining makes these again.
LEARNED = ("call-graph.qcm", "first-look.qcm", "actions.qcm", "memories")
# An empty file in the journals' folder, which says that they need no scrubbing.
SCRUBBED_MARK = ".scrubbed-3"

_LISTS = ("patterns", "reads", "edits")
# What a brief puts before a line of code: its number, or a diff's sign.
_GUTTER = re.compile(r"^(?:[ ]*+\d++[:|\t ]|[-+ ])", re.MULTILINE)
_LOCK_WAIT_SECONDS = 2


def _scrubbed(call: dict[str, Any]) -> dict[str, Any]:
    """Redacts a call's texts, and drops arguments that were taken from its command's secrets."""
    command = call.get("command", "")
    call = call | {name: redact(call[name]) for name in ("command", "description") if name in call}
    # A password such as "test" may also be the name of a file that the command really read.
    found = (command[start:end] for start, end in find_secrets(command))
    secrets = tuple(secret for secret in found if secret not in call["command"])
    if "patterns" in call:
        call["patterns"] = list(map(redact, call["patterns"]))
    for name in _LISTS:
        if secrets and name in call:
            call[name] = [item for item in call[name] if not item.endswith(secrets)]
    return call


def scrub_calls(stored: str) -> str:
    """Redacts one stored call or an array of them. What holds no secret keeps its very bytes."""
    calls = json.loads(stored)
    clean = list(map(_scrubbed, calls)) if isinstance(calls, list) else _scrubbed(calls)
    return (
        stored if clean == calls else json.dumps(clean, ensure_ascii=False, separators=(",", ":"))
    )


class Scrubber:
    """Supplies the SQL functions that `schema` calls, and notes whether they changed anything."""

    has_found_secrets = False

    def text(self, stored: str) -> str:
        return self._noted(stored, redact(stored))

    def calls(self, stored: str) -> str:
        return self._noted(stored, scrub_calls(stored))

    def _noted(self, stored: str, clean: str) -> str:
        self.has_found_secrets |= clean != stored
        return clean


def remove_learned() -> None:
    """Removes the models and memories, which hold a checksum of each word that they saw."""
    for path in (found for name in LEARNED for found in Path(home_path()).glob(f"{name}*")):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _masked_brief(text: str) -> str:
    code = _GUTTER.sub(lambda gutter: " " * len(gutter[0]), text)
    return masked(text, find_secrets(code))


def _scrubbed_entry(line: bytes) -> bytes:
    try:
        entry = json.loads(line)
        texts = {name: _masked_brief(entry[name]) for name in ("text", "reason") if name in entry}
        return line if entry | texts == entry else json.dumps(entry | texts).encode()
    except (ValueError, TypeError, RecursionError):
        return b""  # Nothing can read a damaged line, and it may hold half a brief.


def scrub_journals() -> None:
    """Masks the briefs in the hook's journals, once. If that fails, the next call tries again."""
    folder = Path(home_path("journal"))
    if os.path.exists(folder / SCRUBBED_MARK):
        return
    with suppress(OSError):
        for path in filter(os.path.isfile, map(str, list(folder.iterdir()))):
            with Lock(path, _LOCK_WAIT_SECONDS) as lock:
                if not lock.held:
                    return
                stored = read_regular(path, os.fstat(lock.descriptor).st_size)
                if (clean := b"\n".join(map(_scrubbed_entry, stored.split(b"\n")))) != stored:
                    publish(path, [clean])
        (folder / SCRUBBED_MARK).touch(0o600)
