"""Finds the base: the branch that the current branch's work is compared with.

The first of these that exists is the base:

1. A branch, tag or commit that the prompt names, as in "open a PR against develop".
2. The branch's upstream, unless that is only the branch's own pushed copy.
3. One of the remotes' main lines, or of the local ones if no remote has any.

Where several fit, such as `origin/main` and `upstream/main` in a fork, the one that lacks the
fewest of the branch's commits wins. A farther one would show other people's commits as its own.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from qc.safety.running.git_runner import Command, GitRunner, outputs

_HEADS, _REMOTES, _TAGS = "refs/heads/", "refs/remotes/", "refs/tags/"
_DEFAULT_NAMES = ("main", "master", "trunk")
# Earlier names win ties.
_MAIN_LINES = (*_DEFAULT_NAMES, "develop", "development", "dev")
_RELEASE_LINES = ("release/[0-9]*", "release/v[0-9]*", "release-[0-9]*", "stable/[0-9]*")
_MAX_RELEASE_LINES = 4
_MAX_MENTIONS = 8
_MAX_PROMPT_CHARACTERS = 4000

_REFS, _REFLOG = "refs", "reflog"
_FORMAT = "--format=%(HEAD)%(refname) %(objectname) %(symref) %(upstream)"

# The name is matched by looking ahead, since it may itself be the next cue: "to target main".
_MENTION = re.compile(
    r"""\b(?:
        (?P<sure>against|into|onto|vs\.?|versus|since|target(?:s|ing)?|on\ top\ of
          |(?:compared?|relative|diff)\ (?:to|with)|base(?:\ branch)?(?:\ is|:)?|based\ on
          |(?:differs?|different|changed|changes|diverged|branched|forked)\ (?:from|off)
          |rebased?\ on)
        |to|with
    )(?=[\s=]+(?:the\s+)?(?P<before>(?:branch|tag|commit)\s+)?
        (?P<quote>[`'"])?(?P<name>\w(?:[\w./+~^-]*[\w^])?)
        (?P<after>\s+branch\b|\s*(?:[.,;!?]|$))?)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_COMPARISON = re.compile(r"\b(?:PR|MR|request|merge|compare|diff|rebase)\b", re.IGNORECASE)
_RANGE = re.compile(r"(?<![\w./+~^-])(\w[\w./+~^-]{0,200}?)\.{2,3}HEAD\b")
_COMMIT = re.compile(r"[0-9a-f]{7,64}|HEAD(?:~\d*|\^)+")


class _Ref(NamedTuple):
    """Holds a ref by its full name. `target` is what a symbolic one points at."""

    name: str
    commit: str
    target: str = ""
    upstream: str = ""
    is_current: bool = False


class _Mention(NamedTuple):
    """Holds a word that may name the base. It `is_sure` after a cue such as "against"."""

    name: str
    is_sure: bool


def short_name(ref: str) -> str:
    """Spells a ref as people do: `origin/main`."""
    return re.sub(r"^refs/(?:heads|remotes|tags)/", "", ref)


def _branch_name(ref: str) -> str:
    """Gives a branch's name without its remote: `main`."""
    return short_name(ref).partition("/")[2] if ref.startswith(_REMOTES) else short_name(ref)


def _mentions(prompt: str) -> list[_Mention]:
    """Lists the words that may name the base, the surest first.

    "To" and "with" are cues only after a word such as "PR" or "compare", so "switch to fix-1"
    names no base. An ordinary word after them must also be set apart as a name, so neither does
    "open a PR to test the build".
    """
    prompt = prompt[:_MAX_PROMPT_CHARACTERS]
    found = [_Mention(name, True) for name in _RANGE.findall(prompt)]
    for it in _MENTION.finditer(prompt):
        name = it["name"].partition("..")[0]
        is_set_apart = it["before"] or it["quote"] or it["after"] is not None
        is_name = is_set_apart or name in _MAIN_LINES or not name.isalpha()
        if it["sure"] or (is_name and _COMPARISON.search(prompt, 0, it.start())):
            found.append(_Mention(name, bool(it["sure"])))
    return sorted(found, key=lambda it: not it.is_sure)[:_MAX_MENTIONS]


def _parse_refs(output: bytes) -> list[_Ref]:
    lines = os.fsdecode(output).split("\n")[:-1]
    rows = ((line[1:].split(" "), line[0] == "*") for line in lines)
    return [_Ref(name, commit, to, up, is_current) for (name, commit, to, up), is_current in rows]


class BaseFinder:
    """Finds the base in two steps, so that its `questions` can run beside other commands."""

    def __init__(self, prompt: str) -> None:
        self._mentions = _mentions(prompt)
        lines = ("HEAD", *_MAIN_LINES, *_RELEASE_LINES)
        patterns = [_HEADS, *(f"{_REMOTES}*/{name}" for name in lines)]
        self.questions: dict[str, Command] = {}
        for name, is_sure in self._mentions:
            patterns += [_REMOTES + name, f"{_REMOTES}*/{name}", _TAGS + name]
            if is_sure and _COMMIT.fullmatch(name):
                self.questions[name] = ("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
        self.questions[_REFS] = ("for-each-ref", _FORMAT, "--sort=-committerdate", *patterns)

    def find(self, answers: Mapping[str, bytes], git: GitRunner) -> str | None:
        """Gives the base's full name, or None. `answers` holds the output of the `questions`."""
        if _REFS not in answers:
            return None
        candidates = next(filter(None, self._candidates(answers, git)), [])
        return _nearest(candidates, git)

    def _candidates(self, answers: Mapping[str, bytes], git: GitRunner) -> Iterator[list[_Ref]]:
        """Yields the refs that fit each rule in turn."""
        refs = sorted(_parse_refs(answers[_REFS]), key=_preference)
        current = next((ref for ref in refs if ref.is_current), _Ref("", ""))
        # A remote's HEAD names its default branch, whatever that is called.
        defaults = [_Ref(it.target, it.commit) for it in refs if it.target.startswith(_REMOTES)]
        refs = [ref for ref in refs if not ref.target]
        usual = [ref for ref in refs if _branch_name(ref.name) in _MAIN_LINES]
        remote = [*defaults, *(ref for ref in usual if ref.name.startswith(_REMOTES))]
        local = [ref for ref in usual if ref.name.startswith(_HEADS)]

        for mention in self._mentions:
            yield _named(mention, refs, current)
            if _COMMIT.fullmatch(mention.name) and mention.name in answers:
                yield [_Ref(mention.name, "")]
            if mention.is_sure:  # It may name a remote: "against upstream".
                yield [ref for ref in remote if ref.name.startswith(f"{_REMOTES}{mention.name}/")]

        if _builds_on_upstream(current, refs, remote, git):
            # The branch may since have been rebased on another remote's copy of its upstream.
            copies = _copies(current.upstream, remote)
            known = [ref for ref in (*copies, *refs) if ref.name == current.upstream]
            yield [*(known or [_Ref(current.upstream, "")]), *copies]

        name = _branch_name(current.name)
        is_default = name in _DEFAULT_NAMES or bool(_copies(current.name, defaults))
        for lines in (remote, local):
            if is_default:  # Work on the default branch is what has not been pushed yet.
                yield _copies(current.name, lines)
            if lines and lines is remote:
                lines = [*lines, *[ref for ref in refs if _is_release(ref)][:_MAX_RELEASE_LINES]]
            # In a fork, the original's branch of this name is not the branch's own copy.
            copies = _copies(current.name, lines)
            original = f"{_REMOTES}upstream/{name}" if len(copies) > 1 else ""
            yield [ref for ref in lines if ref not in copies or ref.name == original]


def _preference(ref: _Ref) -> tuple[int, bool, bool]:
    """Orders refs for breaking ties: `main` before `develop`, and `origin` before the rest.

    Refs of equal rank keep git's order, which is the latest first.
    """
    name = _branch_name(ref.name)
    rank = _MAIN_LINES.index(name) if name in _MAIN_LINES else len(_MAIN_LINES)
    return rank, not ref.name.startswith(_REMOTES), not ref.name.startswith(f"{_REMOTES}origin/")


def _is_release(ref: _Ref) -> bool:
    name = _branch_name(ref.name)
    return ref.name.startswith(_REMOTES) and any(fnmatchcase(name, it) for it in _RELEASE_LINES)


def _copies(branch: str, refs: Sequence[_Ref]) -> list[_Ref]:
    """Selects the refs with this branch's name, on whichever remote."""
    return [ref for ref in refs if _branch_name(ref.name) == _branch_name(branch)]


def _named(mention: _Mention, refs: Sequence[_Ref], current: _Ref) -> list[_Ref]:
    """Selects the refs that a word names. "Push to origin/topic" names no base for `topic`."""
    found = [it for it in refs if mention.name in (short_name(it.name), _branch_name(it.name))]
    names_remote_outright = mention.is_sure and mention.name != _branch_name(current.name)
    return found if names_remote_outright or not _copies(current.name, found) else []


def _builds_on_upstream(
    current: _Ref, refs: Sequence[_Ref], main_lines: Sequence[_Ref], git: GitRunner
) -> bool:
    """Says whether the branch has an upstream that exists and is not its own pushed copy.

    A copy mostly has the branch's name. `git push -u origin fix:ann/fix` gives it another: then it
    was pushed from this clone, and is neither a main line nor the copy of another local branch.
    """
    upstream, name = current.upstream, _branch_name(current.upstream)
    if not upstream or name == _branch_name(current.name):
        return False
    if upstream.startswith(_HEADS) or _copies(upstream, main_lines):
        return any(ref.name == upstream for ref in (*refs, *main_lines))
    command = ("log", "--walk-reflogs", "-20", "--format=%gs", upstream, "--")
    reflog = git.run({_REFLOG: command}, share=1 / 3)[_REFLOG]  # It fails if the ref is gone.
    is_anothers = any(ref.name == _HEADS + name for ref in refs)
    return not reflog.returncode and (is_anothers or b"update by push" not in reflog.stdout)


def _nearest(candidates: Sequence[_Ref], git: GitRunner) -> str | None:
    """Picks the ref that lacks the fewest commits of HEAD, and of equals the first.

    If any count fails or is late there is no base, since that ref might have been the nearest.
    """
    by_commit: dict[str, str] = {}
    for ref in candidates:
        by_commit.setdefault(ref.commit, ref.name)
    names = list(by_commit.values())
    if len(names) < 2:
        return next(iter(names), None)
    commands = {name: ("rev-list", "--count", f"{name}..HEAD", "--") for name in names}
    counts = outputs(git.run(commands, share=1 / 3))
    return min(names, key=lambda name: int(counts[name])) if len(counts) == len(names) else None
