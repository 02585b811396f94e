"""Sends prompts to the hook as a client does, and judges a brief by its content, not its layout."""

from __future__ import annotations

import io
import json
import os
import re
from contextlib import redirect_stdout
from dataclasses import dataclass
from math import inf
from pathlib import Path

from qc.briefs.hook.process import respond_to

# Past this many characters, the clients pass on only a preview.
_CLIENT_LIMIT, _PREVIEW = 10_000, 2_000
# Only the first files count, so that a long list of bare paths gains nothing.
_MOST_FILES = 12
# A line is known by its start, since a brief may cut it.
_LINE_START = 100
# A file is shown if this many of its longer lines are.
LINES_THAT_SHOW, LONGER_LINE = 3, 20


@dataclass(frozen=True)
class Brief:
    """Holds the text that a model would be given about `tree`."""

    text: str
    tree: Path

    def _lines(self, path: str) -> list[str]:
        file = self.tree / path
        text = file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
        return [line.strip()[:_LINE_START] for line in text.split("\n")]

    def names(self, path: str) -> bool:
        words = (word.strip("`*,;:.") for word in re.split(r"[\s:]+", self.text))
        files = list(dict.fromkeys(word for word in words if os.path.isfile(self.tree / word)))
        whole_path = rf"(?<![\w/.-]){re.escape(path)}(?![\w/-]|\.\w)"
        return path not in files[_MOST_FILES:] and bool(re.search(whole_path, self.text))

    def shows_line(self, path: str, line: int) -> bool:
        lines = self._lines(path)
        return path in self.text and line <= len(lines) and lines[line - 1] in self.text

    def shows_file(self, path: str) -> bool:
        shown = (len(line) >= LONGER_LINE and line in self.text for line in set(self._lines(path)))
        return path in self.text and sum(shown) >= LINES_THAT_SHOW

    def points_to(self, path: str, prompt: str) -> bool:
        """To name a file that the prompt itself names is no help, unless some of it is shown."""
        return self.shows_file(path) if path in prompt else self.names(path)


def brief_for(prompt: str, tree: Path, session: str, log: Path | None = None) -> Brief:
    """Runs the hook in this process, as the server does, and waits however long it takes."""
    event = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": session,
        "cwd": str(tree),
        "prompt": prompt,
        "transcript_path": log and str(log),
    }
    with redirect_stdout(io.StringIO()) as output:
        respond_to(json.dumps(event).encode(), inf)
    reply = output.getvalue()
    text = json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""
    return Brief(text if len(text) <= _CLIENT_LIMIT else text[:_PREVIEW], tree)
