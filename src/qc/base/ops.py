"""Names the kinds of action (ops) that an agent takes, and whether an action reads or writes.

They are plain strings, in the stored history and in the API alike.
"""

from __future__ import annotations

from typing import Final

from qc.base.literals import Op

SEARCH_TEXT: Final = "search-text"
FIND_FILE: Final = "find-file"
LIST_DIR: Final = "list-dir"
READ_FILE: Final = "read-file"
INSPECT: Final = "inspect"
EDIT: Final = "edit"
FILE_OP: Final = "file-op"
RUN_SCRIPT: Final = "run-script"
TEST: Final = "test"
BUILD: Final = "build"
INSTALL: Final = "install"
GIT: Final = "git"
WEB: Final = "web"
DELEGATE: Final = "delegate"
EXTERNAL: Final = "external"
OTHER: Final = "other"

# The position is the op's column in the op model.
OP_KINDS: tuple[Op, ...] = (
    SEARCH_TEXT,
    FIND_FILE,
    LIST_DIR,
    READ_FILE,
    INSPECT,
    EDIT,
    FILE_OP,
    RUN_SCRIPT,
    TEST,
    BUILD,
    INSTALL,
    GIT,
    WEB,
    DELEGATE,
    EXTERNAL,
    OTHER,
)

# The ops with which an agent hunts for files.
LOCATING_OPS = frozenset({SEARCH_TEXT, FIND_FILE, LIST_DIR, READ_FILE})

READ: Final = "read"
WRITE: Final = "write"
