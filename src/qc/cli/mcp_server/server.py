"""Answers an MCP client's requests, each call in the checkout where the agent is then working."""

from __future__ import annotations

import json
import logging
import os
from contextlib import suppress
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any

from qc.base.display import printable
from qc.base.errors import InputError, QcError
from qc.base.project import checkout_root, project_root, real_folder
from qc.base.version import QC_VERSION
from qc.cli.mcp_server.catalogue import INSTRUCTIONS, TOOLS, Tool
from qc.cli.mcp_server.wire import INVALID_PARAMS, NO_METHOD, Connection, Message
from qc.index.place import Place

if TYPE_CHECKING:
    from qc.answers.repository import Repository

# Newest first. A client of a later revision falls back to these when `server/discover` is refused.
PROTOCOLS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
WITH_BATCHES = "2025-03-26"  # It requires them, and the next revision took them out again.
ROOTS_SECONDS = 2.0
MAX_CHECKOUTS = 8

_log = logging.getLogger(__name__)


def _inside(value: object, key: str | int) -> Any:
    """Looks into a part of a message, which may be of any shape."""
    with suppress(LookupError, TypeError):
        return value[key]  # type: ignore[index]
    return None


def _text_result(text: str, **more: object) -> Message:
    return {"content": [{"type": "text", "text": text}], **more}


class Server:
    """Serves the project at `folder`. With `follows`, it answers from the agent's worktree."""

    def __init__(self, connection: Connection, folder: str, *, follows: bool) -> None:
        self._connection, self._folder, self._follows = connection, real_folder(folder), follows
        self._has_roots = False
        self._repositories: dict[str, Repository] = {}
        self._opening = Lock()

    def run(self) -> None:
        """Serves until the client hangs up. Each call has a thread, so none holds up a ping."""
        for request in self._connection.requests():
            method, params = request["method"], request.get("params")
            if method == "initialize":
                self._connection.answer(request, self._initialize(params))
            elif method == "ping":
                self._connection.answer(request, {})
            elif method == "tools/list":
                self._connection.answer(request, {"tools": [it.listed() for it in TOOLS.values()]})
                Thread(target=self._warm, daemon=True).start()
            elif method != "tools/call":
                self._connection.refuse(request, NO_METHOD, f"there is no method {method!r}")
            elif tool := TOOLS.get(str(_inside(params, "name"))):
                Thread(target=self._answer_call, args=(request, tool)).start()
            else:
                self._connection.refuse(
                    request, INVALID_PARAMS, f"the tools are {', '.join(TOOLS)}"
                )

    def _initialize(self, params: object) -> Message:
        self._has_roots = _inside(_inside(params, "capabilities"), "roots") is not None
        wanted = _inside(params, "protocolVersion")
        self._connection.takes_batches = wanted == WITH_BATCHES
        return {
            "protocolVersion": wanted if wanted in PROTOCOLS else PROTOCOLS[0],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "qc", "version": QC_VERSION},
            "instructions": INSTRUCTIONS,
        }

    def _place(self, folder: str) -> Place:
        return Place.around(folder) if self._follows else Place(folder)

    def _open(self, place: Place) -> Repository:
        with self._opening:
            from qc.answers.repository import Repository

            known = self._repositories.pop(place.root, None)  # The latest used is kept last.
            self._repositories[place.root] = known or Repository(place.root)
            if len(self._repositories) > MAX_CHECKOUTS:
                del self._repositories[next(iter(self._repositories))]
            return self._repositories[place.root]

    def _warm(self) -> None:
        with suppress(QcError, OSError):  # Whatever is wrong, the first call will say.
            self._place(self._folder).or_narrowed(lambda place: self._open(place).warm())

    def _counterpart(self, folder: str) -> str | None:
        """Maps the served folder into the worktree of `folder`. None for another project."""
        home, checkout = checkout_root(self._folder), checkout_root(folder)
        if home and checkout and project_root(checkout) == project_root(home):
            return checkout + self._folder[len(home) :]
        return self._folder if os.path.realpath(folder) == self._folder else None

    def _working_folder(self, worktree: str) -> str:
        if worktree:
            if found := self._counterpart(real_folder(os.path.join(self._folder, worktree))):
                return found
            raise InputError(f"{worktree} is not a worktree of {self._folder}")
        if self._follows and self._has_roots:
            from urllib.parse import unquote

            # Claude Code's first root is where it now works, while its variable stays as it was.
            roots = _inside(self._connection.ask("roots/list", ROOTS_SECONDS), "roots")
            uri = str(_inside(_inside(roots, 0), "uri"))
            if os.path.isdir(root := unquote(uri.removeprefix("file://"))):
                return self._counterpart(root) or self._folder
        return self._folder

    def _call(self, tool: Tool, given: object) -> Message:
        if not isinstance(given, dict):
            raise InputError("the arguments must be an object")
        arguments = tool.checked(given)
        place = self._place(self._working_folder(arguments.pop("worktree", "")))
        from qc.cli.mcp_server import tools

        run = getattr(tools, tool.name)
        result = place.or_narrowed(lambda it: run(self._open(it), folder=it.folder, **arguments))
        if tool.output is None:
            return _text_result(result)
        return _text_result(json.dumps(result, ensure_ascii=False), structuredContent=result)

    def _answer_call(self, request: Message, tool: Tool) -> None:
        try:
            result = self._call(tool, _inside(request["params"], "arguments") or {})
        except (QcError, OSError) as error:
            result = _text_result(printable(str(error)), isError=True)
        except Exception as error:  # The client would otherwise wait for ever.
            _log.exception("the tool %s failed", tool.name)
            result = _text_result(f"qc failed with {type(error).__name__}", isError=True)
        self._connection.answer(request, result)
