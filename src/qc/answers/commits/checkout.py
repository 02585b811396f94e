"""Gives one inquiry its view of a repository: what to ask git, and what may be told of it.

Git runs at the checkout's top, and every path in this package is from there. The tree that was
asked about may be a folder below it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from qc import fanout
from qc.answers.commits.log import Entry, glob_escaped, literal, log_command, parse_log
from qc.answers.commits.rounds import Command, Search
from qc.answers.findings import Inquiry
from qc.answers.relations.scope import TESTS
from qc.base.files import read_regular
from qc.base.project import git_folders
from qc.index.kinds import classify_paths
from qc.safety.running.git import why_too_old

LACKS_OBJECTS = "this clone lacks objects that the search needs, and qc fetches none"
# The commits that other branches have, and this one lacks.
ELSEWHERE = ("--branches", "--remotes", "--tags", "--not", "HEAD")

_MAX_BOUNDARY_BYTES = 8 << 20
_UNBORN = re.compile(rb"(?:bad revision|ambiguous argument) 'HEAD'|invalid object name 'HEAD'")
_MISSING = re.compile(
    rb"unable to read|could not fetch|promisor|bad (?:tree )?object|bad file|[Cc]ould not read"
    rb"|[Cc]annot read blob|could not get object info|transport .* not allowed"
)


class UnknownHistoryError(Exception):
    """Git could not say. The message is qc's own, since git's may hold a denied path."""


def lacks_object(result: fanout.Result) -> bool:
    return bool(result.returncode and _MISSING.search(result.stderr))


def _why_failed(result: fanout.Result) -> str:
    if result.outcome in (fanout.TIMED_OUT, fanout.NOT_STARTED):
        return "git took too long to search the history"
    if result.outcome == fanout.TRUNCATED:
        return "too much of the history matches"
    if result.outcome == fanout.SPAWN_FAILED:
        return "git is not installed, so the history cannot be read"
    if _UNBORN.search(result.stderr):
        return "this branch has no commits yet"
    if lacks_object(result):
        return LACKS_OBJECTS
    return why_too_old() or "git cannot read this repository; run `git log` to see why"


def output_of(result: fanout.Result) -> bytes:
    if result.returncode:
        raise UnknownHistoryError(_why_failed(result))
    return result.stdout


def kind_of(path: str) -> int:
    return classify_paths([os.fsencode(path)])[0][0]


class Checkout:
    """`prefix` is the path of the tree from the top: empty, or with a final slash.

    `doubts` gathers what a search could not see. Any of them rules out a claim of "never".
    """

    def __init__(self, inquiry: Inquiry, top: str) -> None:
        self.inquiry, self.sources, self.top = inquiry, inquiry.sources, top
        self.said = frozenset(inquiry.said)
        self.prefix = f"{self.sources.index.root}/".removeprefix(os.path.join(top, ""))
        self.doubts: dict[str, None] = {}

    def run(self, command: Command) -> Search[bytes]:
        (result,) = yield [command]
        return output_of(result)

    def log(self, *options: str, paths: Iterable[str] = ()) -> Search[list[Entry]]:
        return parse_log((yield from self.run(log_command(*options, paths=paths))))

    def blobs(self, names: Sequence[str]) -> Search[list[bytes]]:
        """Reads blobs as the index reads files. The name "" gives an empty one."""
        results = iter((yield [("cat-file", "blob", name) for name in names if name]))
        return [plain_text(output_of(next(results))) if name else b"" for name in names]

    def lines_of_merge(self, merge: Entry, path: str) -> Search[set[bytes]]:
        """Gives the lines that a merge has and none of its parents has. Most merges have none."""
        dense = ("log", "-1", "--format=", "--cc", "--submodule=short", merge.hash)
        patches = (yield from self.run((*dense, "--", literal(path)))).split(b"\ndiff ")
        lines = (line for it in patches for line in it.partition(b"\n@@")[2].split(b"\n"))
        sign = b"+" * len(merge.parents)
        return {it[len(sign) :].strip() for it in lines if it.startswith(sign)} - {b""}

    def own_commits(self) -> Search[tuple[str, ...]]:
        """Gives the options for "when did I", if git knows who that is and they have committed."""
        words = f" {' '.join(self.inquiry.said)} "
        if not any(it in words for it in (" did i ", " have i ", " i last ", " my last ")):
            return ()
        (result,) = yield [("config", "--get", "user.email")]
        if not (email := os.fsdecode(result.stdout).strip()):
            return ()
        options = ("--fixed-strings", "--regexp-ignore-case", f"--author=<{email}>")
        return options if (yield from self.log("-1", *options, "HEAD")) else ()

    @property
    def whole(self) -> list[str]:
        """Lists the pathspecs of the tree, which are none if it is all of the checkout."""
        return [literal(self.prefix)] if self.prefix else []

    def anywhere(self, glob: str) -> str:
        """Makes the pathspec of a glob at any depth of the tree, in any case."""
        return f":(glob,icase){glob_escaped(self.prefix)}**/{glob}"

    @property
    def scoped(self) -> list[str]:
        """Lists pathspecs that cover the inquiry's scope. `admits` makes the exact choice."""
        if (within := self.inquiry.scope.within) in ("", TESTS):
            return self.whole
        if self.exists(path := self.prefix + within.strip("/")) and ".." not in path.split("/"):
            return [literal(path)]
        glob = glob_escaped(within.strip("/"))
        return [self.anywhere(it) for it in (glob, f"{glob}/**", f"*.{glob}")]

    def in_tree(self, path: str) -> str:
        return path[len(self.prefix) :]

    def may_name(self, path: str) -> bool:
        return path.startswith(self.prefix) and self.sources.allow(self.in_tree(path))

    def admits(self, path: str) -> bool:
        scope = self.inquiry.scope
        return not any(scope) or scope.admits(self.in_tree(path), kind_of(self.in_tree(path)))

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.top, path))

    @cached_property
    def boundary(self) -> frozenset[str]:
        """Gives the commits whose true parents git hides, as in a shallow clone."""
        folder = git_folders(self.top)[1]
        files = (f"{folder}/shallow", f"{folder}/info/grafts")
        lines = (
            line for it in files for line in read_regular(it, _MAX_BOUNDARY_BYTES).split(b"\n")
        )
        return frozenset(it.split()[0].decode("latin-1") for it in lines if it[:1].isalnum())

    def is_boundary(self, entry: Entry) -> bool:
        return not entry.parents and entry.hash in self.boundary

    def inner_repository(self, path: str) -> str:
        """Gives the submodule or nested repository that a path lies in, or ""."""
        while (path := os.path.dirname(path)) and not self.exists(f"{path}/.git"):
            pass
        return path


def plain_text(blob: bytes) -> bytes:
    return blob.decode("utf-8-sig", "replace").replace("\r\n", "\n").encode()
