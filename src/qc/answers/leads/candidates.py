"""Gathers a prompt's candidate files, from the index, the session and the memories."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from qc._ext import backends
from qc.answers.leads.chat import without_chat
from qc.answers.leads.memories import Memories
from qc.answers.leads.named import cited_files, named_files, traced_files
from qc.answers.leads.pairs import pair_scores, word_pairs
from qc.answers.question.arguments import Arguments, parse_arguments
from qc.answers.question.frames import Frame
from qc.answers.retrieve.evidence import shortlist
from qc.answers.retrieve.query import plan_query
from qc.base.english.asking import is_question
from qc.base.english.context import Context
from qc.history.memory.episodes import Memory, Vector, keys_of, path_bytes, term_keys
from qc.index.view import Index

PRIORS = {
    "history": ("latest", "recent", "often", "last_day", "last_turns"),
    "commits": ("latest", "recent", "often", "last_day"),
}
_BY_EPISODE = ("similar", "similar_lately", "terms", "with_best", "with_seen")
RECALLED = {"history": (*_BY_EPISODE, "session_terms", "session_seen"), "commits": _BY_EPISODE}
SEEDS = 5

# How many candidates each source proposes.
_FROM_CONTENT, _FROM_CONTEXT, _FROM_NAMES, _FROM_CITATIONS = 50, 12, 20, 16
_FROM_PAIRS = 5
_FROM_A_SIGNAL = {"history": 12, "commits": 6}
_PROPOSERS = (
    "recent", "often", "similar", "terms", "with_best", "with_seen", "session_terms",
    "session_seen",
)  # fmt: skip
_RECENTLY_SEEN = 12
_PROMPT_CHARACTERS, _REPLY_CHARACTERS = 300, 700

ByPath = dict[bytes, float]
# A session's files come again with each of its prompts.
_path_bytes = lru_cache(maxsize=1 << 10)(path_bytes)


def anything(_path: str) -> bool:
    return True


def _as_report(text: str) -> tuple[bool, Sequence[Frame]]:
    """Says whether a text is a bug report, and gives the frames of its stack trace."""
    if "\n" not in text:
        return False, ()
    from qc.answers.question.report import read_report

    report = read_report(text)
    return bool(report), report.frames if report else ()


class Candidates:
    """Holds one prompt's candidates, with the scores of the sources that proposed them.

    `files` maps their paths to their ids. `matched` also counts matching files that missed the
    shortlist. `mentions` holds the prompt's and the previous turn's scores by feature, and
    `recalled` each memory's. Only a file that is `allowed` may be read.
    """

    def __init__(
        self,
        index: Index,
        arguments: Arguments,
        memories: Memories,
        wanted: int = 0,
        context: Context | None = None,
        seen: Sequence[str] = (),
        allowed: Callable[[str], bool] = anything,
    ) -> None:
        self.index, self.prefix, self.allowed = index, memories.prefix, allowed
        self.query = query = plan_query(index, without_chat(arguments))
        self.asks = is_question(arguments.text)
        self.is_report, frames = _as_report(arguments.text)
        self.words = term_keys(arguments.text.encode(errors="replace"))
        self.coarse, total = shortlist(index, query, max(_FROM_CONTENT, wanted))
        self.files = {index.raw_path(file): file for file in self.coarse}

        named, self.pairs = named_files(index, query), word_pairs(index, query)
        paired = pair_scores(index, self.pairs)
        self.mentions = {
            "named": self._propose(named, _FROM_NAMES),
            "traced": self._propose(traced_files(index, query, frames), _FROM_NAMES),
            "cited": self._propose(cited_files(index, named, allowed), _FROM_CITATIONS),
            **{name: self._propose(it, _FROM_PAIRS) for name, it in paired.items()},
            **(self._read_context(context) if context else {}),
        }
        self.seen = list(map(_path_bytes, reversed(seen)))  # The latest first.
        self.lately = {path: 0.8**age for age, path in enumerate(self.seen[:_RECENTLY_SEEN])}
        self.nearest: dict[str, float] = {}
        sources = {"history": memories.history, "commits": memories.commits}
        self.recalled = {
            source: (memory, self._recall(source, memory))
            for source, memory in sources.items()
            if memory and memory.episodes
        }
        for path in self.lately:
            self._take(path)
        self.paths = list(self.files)
        self.matched = max(total, len(self.paths))

    def _take(self, path: bytes) -> None:
        if path not in self.files and (file := self.index.find(path)) is not None:
            self.files[path] = file

    def _propose(self, scores: Mapping[int, float], most: int) -> ByPath:
        """Takes the best of these files as candidates, and returns all their scores by path."""
        ranked = sorted((-score, self.index.raw_path(f), f) for f, score in scores.items())
        self.files.update((path, file) for _, path, file in ranked[:most])
        return {path: -score for score, path, _ in ranked}

    def _read_context(self, context: Context) -> dict[str, ByPath]:
        text = f"{context.prompt[:_PROMPT_CHARACTERS]}\n{context.reply[-_REPLY_CHARACTERS:]}"
        if text.isspace():
            return {}
        query = plan_query(self.index, without_chat(parse_arguments(text)))
        scores, _ = shortlist(self.index, query, _FROM_CONTENT)
        best = max(scores.values(), default=1)
        return {
            "context.match": self._propose({f: s / best for f, s in scores.items()}, _FROM_CONTEXT),
            "context.named": self._propose(named_files(self.index, query), _FROM_CONTEXT),
        }

    def _recall(self, source: str, memory: Memory) -> dict[str, Vector]:
        prefix, terms, leaders = self.prefix, self.query.terms, [*self.coarse.items()][:SEEDS]
        seeds = {self.index.raw_path(f): (s / leaders[0][1]) ** 4 / 2 for f, s in leaders}
        keys = keys_of(term.stem for term in terms)
        signals = {name: memory.prior(name) for name in PRIORS[source]}
        similar = memory.by_similarity(self.words)
        self.nearest[source], signals["similar"], signals["similar_lately"] = similar
        signals["terms"] = memory.by_terms(keys, [term.weight for term in terms])
        signals["with_best"] = memory.used_with(seeds | self.mentions["named"], prefix)
        if self.seen:
            signals["with_seen"] = memory.used_with(self.lately, prefix)
        if source == "history":
            sessions = memory.sessions
            signals["session_terms"] = sessions.sharing_terms(keys)
            signals["session_seen"] = sessions.sharing_files(self.seen, prefix)

        best, most = backends.sparse.best, _FROM_A_SIGNAL[source]
        proposed = {
            file for name in _PROPOSERS if name in signals for file in best(signals[name], most)
        }
        for path in memory.paths(sorted(proposed)):
            if path.startswith(prefix):
                self._take(path[len(prefix) :])
        return signals
