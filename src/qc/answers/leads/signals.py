"""Gathers the candidate files for a prompt, and computes the features that rank them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import exp, log, log1p

from qc._ext import backends
from qc.answers.leads.chat import without_chat
from qc.answers.leads.citations import cited_files
from qc.answers.leads.memories import Memories
from qc.answers.lookups.files import describe_files
from qc.answers.lookups.model import LookupModel
from qc.answers.question.arguments import Arguments, parse_arguments
from qc.answers.retrieve import evidence as content
from qc.answers.retrieve.named import all_named
from qc.answers.retrieve.query import plan_query
from qc.base.english.asking import is_question
from qc.base.english.context import Context
from qc.history.memory.episodes import Memory, Vector, folder_of, keys_of, path_bytes, term_keys
from qc.index.view import Index
from qc.kernels.models.matrix import softmax

# How many candidates each source proposes.
_FROM_CONTENT, _FROM_CONTEXT, _FROM_NAMES, _FROM_CITATIONS = 50, 12, 20, 16
_LEAST_SHARE = 1e-4
_FROM_A_SIGNAL = {"history": 12, "commits": 6}
_SEEDS, _RECENTLY_SEEN = 5, 12
_PROMPT_CHARACTERS, _REPLY_CHARACTERS = 300, 700

_PRIORS = {
    "history": ("latest", "recent", "often", "last_day", "last_turns"),
    "commits": ("latest", "recent", "often", "last_day"),
}
_RECALLED = ("similar", "similar_lately", "terms", "with_best", "with_seen")
_PROPOSERS = ("recent", "often", "similar", "terms", "with_best", "with_seen")
_SHARED_WITH_TWINS = ("coarse_share", "history.recent", "history.similar", "context.match")
_OF_BEST = ("bm25", "often")
# Features of the prompt, and so the same for every file. They tell the ranker which others to
# trust.
SITUATION = (
    "terms", "words", "weight", "rarest", "best", "runner_up", "any_named", "history.any",
    "history.nearest", "commits.any", "seen.count", "context.any", "cited.any", "asks",
)  # fmt: skip
FEATURES = (
    *content.FEATURES,
    *(f"{source}.{n}" for source, own in _PRIORS.items() for n in (*own, *_RECALLED, "folder")),
    *(f"{name}.{by}" for name in (*_SHARED_WITH_TWINS, "named", "seen") for by in ("twin", "near")),
    *(f"{name}.of_best" for name in _OF_BEST),
    "strength", "context.match", "context.named", "lookup.share", "lookup.log_share", "seen",
    "seen.lately", "cited", "cited.often", *SITUATION,
)  # fmt: skip


def _module_name(path: bytes) -> bytes:
    """Gives a name that is the same for a source file, its header and its test."""
    name = path[path.rfind(b"/") + 1 :].lstrip(b".").partition(b".")[0]
    return name.removeprefix(b"test_").removesuffix(b"_test")


def _best_by(groups: Iterable[bytes], values: Iterable[float]) -> dict[bytes, float]:
    best: dict[bytes, float] = {}
    for group, value in zip(groups, values, strict=True):
        if value and value > best.get(group, 0):
            best[group] = value
    return best


class Candidates:
    """Gathers one prompt's candidates from the index, the previous turn and the memories.

    `files` maps their paths to their ids. `matched` also counts matching files that missed the
    shortlist. A document is read for the paths in it only if it is `allowed`.
    """

    def __init__(
        self,
        index: Index,
        arguments: Arguments,
        memories: Memories,
        wanted: int,
        context: Context | None = None,
        seen: Sequence[str] = (),
        allowed: Callable[[str], bool] = lambda _: True,
    ) -> None:
        self._index, self._prefix = index, memories.prefix
        self.query = plan_query(index, without_chat(arguments))
        self.asks = is_question(arguments.text)
        self._words = term_keys(arguments.text.encode(errors="replace"))
        self._coarse, total = content.shortlist(index, self.query, max(_FROM_CONTENT, wanted))
        self._leaders = [*self._coarse.items()][: _SEEDS + 1]
        self.files = {index.raw_path(file): file for file in self._coarse}
        self._situation = {"seen.count": log1p(len(seen))}

        named = all_named(index, arguments.paths)
        self._named = self._propose(named, _FROM_NAMES)
        self._cited = self._propose(cited_files(index, named, allowed), _FROM_CITATIONS)
        self._ages = {path_bytes(path): age for age, path in enumerate(reversed(seen))}
        newest_first = map(path_bytes, reversed(seen[-_RECENTLY_SEEN:]))
        self._seen = {path: 0.8**age for age, path in enumerate(newest_first)}
        self._context = self._read_context(context) if context else {}
        sources = {"history": memories.history, "commits": memories.commits}
        self._recalled = {
            source: (memory, self._recall(source, memory))
            for source, memory in sources.items()
            if memory and memory.episodes
        }
        lately = ((path, index.find(path)) for path in self._seen)
        self.files.update((path, file) for path, file in lately if file is not None)
        self.paths = list(self.files)
        self.matched = max(total, len(self.paths))

    def _propose(self, scores: Mapping[int, float], most: int) -> dict[bytes, float]:
        """Takes the best of these files as candidates, and returns all their scores by path."""
        ranked = sorted((-score, self._index.raw_path(f), f) for f, score in scores.items())
        self.files.update((path, file) for _, path, file in ranked[:most])
        return {path: -score for score, path, _ in ranked}

    def _read_context(self, context: Context) -> dict[str, dict[bytes, float]]:
        text = f"{context.prompt[:_PROMPT_CHARACTERS]}\n{context.reply[-_REPLY_CHARACTERS:]}"
        if text.isspace():
            return {}
        index, arguments = self._index, parse_arguments(text)
        scores, _ = content.shortlist(index, plan_query(index, arguments), _FROM_CONTENT)
        best = max(scores.values(), default=1)
        return {
            "context.match": self._propose({f: s / best for f, s in scores.items()}, _FROM_CONTEXT),
            "context.named": self._propose(all_named(index, arguments.paths), _FROM_CONTEXT),
        }

    def _recall(self, source: str, memory: Memory) -> dict[str, Vector]:
        index, prefix, terms, leaders = self._index, self._prefix, self.query.terms, self._leaders
        seeds = {index.raw_path(f): (s / leaders[0][1]) ** 4 / 2 for f, s in leaders[:_SEEDS]}
        signals = {name: memory.prior(name) for name in _PRIORS[source]}
        nearest, signals["similar"], signals["similar_lately"] = memory.by_similarity(self._words)
        signals["terms"] = memory.by_terms(
            keys_of(t.stem for t in terms), [t.weight for t in terms]
        )
        signals["with_best"] = memory.used_with(seeds | self._named, prefix)
        if self._seen:
            signals["with_seen"] = memory.used_with(self._seen, prefix)
        self._situation |= {f"{source}.any": 1, f"{source}.nearest": nearest}

        best, most = backends.sparse.best, _FROM_A_SIGNAL[source]
        proposed = {
            file for name in _PROPOSERS if name in signals for file in best(signals[name], most)
        }
        for path in memory.paths(sorted(proposed)):
            own = path[len(prefix) :]
            is_new = path.startswith(prefix) and own not in self.files
            if is_new and (file := index.find(own)) is not None:
                self.files[own] = file
        return signals

    def _describe_situation(self) -> list[float]:
        """Describes the prompt as a whole, in the order of `SITUATION`."""
        scores = [score for _, score in self._leaders] or [0]
        facts = self._situation | {
            "terms": log1p(len(self.query.terms)),
            "words": log1p(len(self._words)),
            "weight": log1p(sum(self.query.strengths)),
            "rarest": max(self.query.strengths, default=0),
            "best": scores[0],
            "runner_up": scores[_SEEDS] / scores[0] if len(scores) > _SEEDS else 0,
            "any_named": bool(self._named),
            "context.any": bool(self._context),
            "cited.any": bool(self._cited),
            "asks": self.asks,
        }
        return [facts.get(name, 0) for name in SITUATION]

    def evidence(self) -> content.Evidence:
        """Computes a row of `FEATURES` for each of `paths`."""
        paths, ages, cited = self.paths, self._ages, self._cited
        coarse = {file: self._coarse.get(file, 0.0) for file in self.files.values()}
        table = content.describe(self._index, self.query, coarse, FEATURES)
        if not paths:
            return table
        as_lookup = describe_files(self._index, self.query, coarse)
        shares = softmax(LookupModel.shipped().files.score(as_lookup.rows))
        table.fill("lookup.share", shares)
        table.fill("lookup.log_share", [log(share + _LEAST_SHARE) for share in shares])
        if ages:
            table.fill("seen", [path in ages for path in paths])
            table.fill("seen.lately", [exp(-ages[p] / 3) if p in ages else 0 for p in paths])
        if most := max(cited.values(), default=0):
            table.fill("cited", [cited.get(path, 0) / most for path in paths])
            table.fill("cited.often", [log1p(cited.get(path, 0)) for path in paths])
        folders, roots = list(map(folder_of, paths)), backends.sparse.roots
        weight = sum(self.query.strengths)
        table.fill("strength", [log1p(score * weight) for score in coarse.values()])
        for name in _OF_BEST:
            values = table.column(name)
            best = max(values, default=0) or 1
            table.fill(f"{name}.of_best", [value / best for value in values])
        for name, scores in self._context.items():
            table.fill(name, [scores.get(path, 0) for path in paths])
        for source, (memory, signals) in self._recalled.items():
            files, places = memory.files(paths, self._prefix), memory.files(folders, self._prefix)
            for name, vector in signals.items():
                # The "with_" signals are fractions already. The others are scaled by their maximum.
                table.fill(f"{source}.{name}", roots(vector, files, name.startswith("with_")))
            table.fill(f"{source}.folder", roots(memory.prior("folder"), places, 1))
        self._share(table, "near", folders, folder_of)
        self._share(table, "twin", list(map(_module_name, paths)), _module_name)
        for name, value in zip(SITUATION, self._describe_situation(), strict=True):
            if value:
                table.fill(name, [value] * len(paths))
        return table

    def _share(
        self,
        table: content.Evidence,
        kind: str,
        groups: list[bytes],
        group_of: Callable[[bytes], bytes],
    ) -> None:
        """Gives each file the best score in its group, so that a test rises with its source."""
        bests = {name: _best_by(groups, table.column(name)) for name in _SHARED_WITH_TWINS}
        for name, scores in (("named", self._named), ("seen", self._seen)):
            bests[name] = _best_by(map(group_of, scores), scores.values())
        for name, best in bests.items():
            if best:
                table.fill(f"{name}.{kind}", [best.get(group, 0) for group in groups])
