"""Replays a project's past prompts, each against the files and the history of its own time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from qc.agents.records import Pair
from qc.answers.leads.commits import learn_commits
from qc.answers.leads.memories import Memories
from qc.answers.repository import Repository
from qc.base.errors import QcError
from qc.base.settings import load_settings
from qc.harness.snapshots import Snapshot, Timeline
from qc.history.memory.builder import TermKeys
from qc.history.memory.episodes import Memory
from qc.history.memory.training import MAX_PAIRS, learn_memory, turn_of
from qc.history.store.reading import History
from qc.safety.running.git import TIMEOUT_SECONDS

MIN_WORDS = 5


@dataclass(frozen=True)
class PastPrompt:
    """Holds a past prompt and its `repository`, which stays at `commit` until the next one.

    `intent` is the prompt, with its paths rewritten to that repository. `seen` lists the files that
    the session had already opened. The files that the agent then used are split into `opened`,
    which were new to the session, and `reopened`.
    """

    pair: Pair
    intent: str
    repository: Repository
    commit: str
    seen: tuple[str, ...]
    opened: tuple[str, ...]
    reopened: tuple[str, ...]
    _sessions: Callable[[], Memory]
    _commits: Callable[[str], Memory]

    @property
    def memories(self) -> Memories:
        """Learns, on first use, from the sessions and commits that came before."""
        return Memories(self._sessions(), self._commits(self.commit))

    @property
    def is_scored(self) -> bool:
        return bool(self.opened) and has_a_subject(self.pair)


@dataclass(frozen=True)
class Prediction:
    """Records one method's output for a prompt. `op` is None if the method abstained.

    For a brief, `views` are the git views shown, and `sizes` the characters spent on each file.
    Of the files that are `only_named`, it shows no code.
    """

    op: str | None = None
    files: Sequence[str] = ()
    status: str = ""
    reason: str = ""
    confidence: float = 0.0
    steps: int = 0
    seconds: float = 0.0
    views: Sequence[str] = ()
    sizes: Sequence[int] = ()
    only_named: Sequence[str] = ()


@dataclass(frozen=True)
class Trial:
    """Records each method's prediction for one prompt, beside the files that count as right.

    The agent `opened` those for this prompt. `opened_later` adds its subagents and the rest of the
    session, on the boards that score them.
    """

    pair: Pair
    predictions: Mapping[str, Prediction]
    opened: frozenset[str] = frozenset()
    opened_later: frozenset[str] = frozenset()

    def hit(self, method: str, depth: int | None = None) -> bool:
        return not self.opened.isdisjoint(self.predictions[method].files[:depth])


# Takes a project's folder, all its pairs in time order, and the threshold of convergence.
RunTrials = Callable[[str, list[Pair], float], Iterable[Trial]]


def has_a_subject(pair: Pair) -> bool:
    """Says whether a prompt is long enough to have a subject, unlike "yes, do that"."""
    return len(pair.intent.split()) >= MIN_WORDS


def replay(
    project: str,
    pairs: Sequence[Pair],
    wanted: Callable[[Pair, Sequence[str]], bool] = lambda pair, new_files: True,
) -> Generator[PastPrompt, None, None]:
    """Yields a project's prompts session by session, each knowing only the earlier sessions.

    `pairs` are in time order. `wanted` filters them, given each pair and the files that were new to
    its session. Prompts from before the first commit are skipped.
    """
    timeline, keys = Timeline(project), TermKeys()
    turns = [turn_of(pair, keys) for pair in pairs]
    families: dict[str, tuple[int, list[Pair]]] = {}
    for position, pair in enumerate(pairs):
        families.setdefault(pair.family, (position, []))[1].append(pair)
    commits = lru_cache(1)(partial(learn_commits, project, timeout=TIMEOUT_SECONDS, keys=keys))
    with Snapshot.open(project) as snapshot:
        for start, session in families.values():
            seen: dict[str, None] = {}
            earlier = cache(partial(learn_memory, turns[max(start - MAX_PAIRS, 0) : start]))
            for pair in session:
                before, files = tuple(seen), pair.files
                new = [file for file in files if file not in seen]
                seen |= dict.fromkeys(new)
                commit = timeline.commit_at(pair.time)
                if not (pair.intent and commit and wanted(pair, new)):
                    continue
                snapshot.move_to(commit)
                yield PastPrompt(
                    pair,
                    pair.intent.replace(f"{pair.root or project}/", f"{snapshot.root}/"),
                    snapshot.repository,
                    commit,
                    before,
                    tuple(file for file in new if file in snapshot),
                    tuple(file for file in files if file in snapshot and file not in new),
                    earlier,
                    commits,
                )


def run_projects(
    prompts: Iterable[Pair], run: RunTrials, progress: Callable[[str], None]
) -> tuple[list[Trial], dict[str, QcError]]:
    """Gives the trials of the prompts' projects, and the error of each project that stopped."""
    threshold, trials, failures = load_settings().threshold, list[Trial](), {}
    counts, before = Counter(pair.project for pair in prompts), 0
    for project, count in sorted(counts.items()):
        with History.open() as history:
            pairs = list(history.pairs(project, with_calls=False, unprompted=True))
        try:
            for number, trial in enumerate(run(project, pairs, threshold), 1):
                trials.append(trial)
                progress(f"replaying prompt {before + min(number, count):,} of {counts.total():,}")
        except QcError as error:
            failures[project] = error
        before += count
    return trials, failures


def replayable(prompts: Sequence[Pair]) -> tuple[list[Pair], dict[str, QcError]]:
    """Keeps the prompts that git has a commit for, and gives the error of each other project."""
    timelines, failures = {}, {}
    for project in {pair.project for pair in prompts}:
        try:
            timelines[project] = Timeline(project)
        except QcError as error:
            failures[project] = error
    known = (pair for pair in prompts if pair.project in timelines)
    return [pair for pair in known if timelines[pair.project].commit_at(pair.time)], failures
