"""Gathers the files that a prompt may lead to, and what speaks for each."""

from __future__ import annotations

import os
from array import array
from math import log

from qc.index import evidence as content
from qc.index.named import all_named
from qc.index.query import plan_query
from qc.intent.arguments import parse_arguments
from qc.kernels import sparse
from qc.learn.memory import folder_of, keys_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from qc.index.query import Query
    from qc.index.view import Index
    from qc.intent.context import Context
    from qc.learn.memory import Memory, Vector
    from qc.learn.past import Past

_FROM_CONTENT, _FROM_CONTEXT, _FROM_A_SIGNAL = 60, 15, 10
_SEEDS, _RECENTLY_SEEN = 5, 12
_CONTEXT_CHARACTERS = 500

_SHARED = ("bm25", "often", "path", "file_name", "defined", "concentration", "window", "block_bm25")
_VIEWS = {"history": ("prompt", "search", "session"), "commits": ("commit",)}
_PRIORS = {
    "history": (
        "last_session", "last_sessions", "often", "last_turns", "last_day", "edited", "delegated",
        "opening",
    ),
    "commits": ("last_commits", "recent_commits", "many_commits", "day_of_commits"),
}  # fmt: skip
_OF_A_VIEW = ("similar", "similar_lately", "terms", "with_best", "with_seen")
_SITUATION = ("terms", "files", "sessions", "commits", "seen", "context", "any_named")
FEATURES = (
    *content.FEATURES,
    *(f"{name}_of_best" for name in _SHARED),
    *(f"{view}.{name}" for views in _VIEWS.values() for view in views for name in _OF_A_VIEW),
    *(f"{source}.{name}" for source, names in _PRIORS.items() for name in (*names, "folder")),
    "context.coarse", "context.named", "seen.folder", "seen.name", "named.folder", "named.name",
    *(f"situation.{name}" for name in _SITUATION),
)  # fmt: skip


def _stem(path: bytes) -> bytes:
    name = path[path.rfind(b"/") + 1 :].partition(b".")[0]
    return name.removeprefix(b"test_").removesuffix(b"_test")


def _remembered(
    memory: Memory, source: str, query: Query, best: dict[bytes, float], seen: dict[bytes, float]
) -> dict[str, Vector]:
    terms = memory.terms(keys_of(term.stem for term in query.terms))
    weights = [term.weight for term in query.terms]
    signals = {f"{source}.{name}": memory[f"prior.{name}"] for name in _PRIORS[source]}
    for view in _VIEWS[source]:
        vectors = [*memory.recall(view, terms, weights)]
        for files in (best, seen):
            vectors.append(memory.used_with(view, memory.files(keys_of(files)), [*files.values()]))
        signals |= {f"{view}.{n}": vector for n, vector in zip(_OF_A_VIEW, vectors, strict=True)}
    return signals


def gather(
    index: Index,
    query: Query,
    past: Past,
    wanted: int,
    context: Context | None,
    seen: Sequence[str],
) -> tuple[content.Evidence, int]:
    routines = sparse.routines()
    coarse, total = content.shortlist(index, query, max(_FROM_CONTENT, wanted))
    coarse = content.with_named(index, query, coarse)
    named = all_named(index, query.arguments.paths)
    top = max(coarse.values(), default=0) or 1
    seeds = {file: (coarse[file] / top) ** 4 / 2 for file in list(coarse)[:_SEEDS]} | named
    best = {past.prefix + index.raw_path(file): weight for file, weight in seeds.items()}
    lately = [os.fsencode(path) for path in seen[-_RECENTLY_SEEN:]]
    recency = {path: 0.8**age for age, path in enumerate(reversed(lately))}
    recent = {past.prefix + path: weight for path, weight in recency.items()}

    earlier: dict[int, float] = {}
    mentioned: dict[int, float] = {}
    if context and (context.prompt or context.reply):
        text = f"{context.prompt[:_CONTEXT_CHARACTERS]}\n{context.reply[-_CONTEXT_CHARACTERS:]}"
        before = parse_arguments(text)
        earlier = content.shortlist(index, plan_query(index, before), _FROM_CONTENT)[0]
        mentioned = all_named(index, before.paths)
        for file in (*list(earlier)[:_FROM_CONTEXT], *sorted(mentioned)[:_FROM_CONTEXT]):
            coarse.setdefault(file, 0.0)

    memories = {"history": past.history, "commits": past.commits}
    signals = {}
    for source, memory in memories.items():
        if memory:
            signals[source] = own = _remembered(memory, source, query, best, recent)
            ids = {n for vector in own.values() for n in routines.best(vector, _FROM_A_SIGNAL)}
            for path in map(memory.path, sorted(ids)):
                found = index.find(path[len(past.prefix) :])
                if path.startswith(past.prefix) and found is not None:
                    coarse.setdefault(found, 0.0)

    evidence = content.describe(index, query, coarse, FEATURES)
    paths = list(map(index.raw_path, evidence.files))
    folders = list(map(folder_of, paths))
    for name in _SHARED:
        values = evidence.column(name)
        top = max(values, default=0) or 1
        evidence.fill(f"{name}_of_best", [value / top for value in values])
    for source, own in signals.items():
        memory = memories[source]
        assert memory
        files = memory.files(keys_of(paths, past.prefix))
        for name, vector in own.items():
            whole = 1 if ".with_" in name else max(vector, default=0)
            evidence.fill(name, routines.roots(vector, files, whole))
        places = memory.files(keys_of(folders, past.prefix))
        evidence.fill(f"{source}.folder", routines.roots(memory["prior.folder"], places, 1))
    top = max(earlier.values(), default=1)
    evidence.fill("context.coarse", [earlier.get(file, 0) / top for file in evidence.files])
    evidence.fill("context.named", [mentioned.get(file, 0) for file in evidence.files])
    anchors = {index.raw_path(file): weight for file, weight in named.items()}
    for name, near in (("seen", recency), ("named", anchors)):
        by_folder = {folder_of(path): weight for path, weight in reversed(near.items())}
        by_stem = {_stem(path): weight for path, weight in reversed(near.items())}
        evidence.fill(f"{name}.folder", [by_folder.get(folder, 0) for folder in folders])
        evidence.fill(f"{name}.name", [by_stem.get(_stem(path), 0) for path in paths])
    situation = (
        log(1 + len(query.terms)),
        log(1 + index.file_count),
        log(1 + past.history.size("session")) if past.history else 0,
        bool(past.commits and past.commits.size("commit")),
        log(1 + len(seen)),
        bool(context),
        bool(named),
    )
    for name, value in zip(_SITUATION, situation, strict=True):
        evidence.fill(f"situation.{name}", array("f", [value]) * len(paths))
    return evidence, max(total, len(paths))
