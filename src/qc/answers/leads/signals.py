"""Computes the features that rank a prompt's candidate files."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from heapq import nlargest
from math import exp, log, log1p, sqrt

from qc._ext import backends
from qc.answers.leads import verbatim
from qc.answers.leads.candidates import PRIORS, RECALLED, SEEDS, Candidates
from qc.answers.leads.dumps import is_dump
from qc.answers.leads.links import linked_files
from qc.answers.lookups import files as lookups
from qc.answers.lookups.model import LookupModel
from qc.answers.retrieve.evidence import Evidence
from qc.history.memory.episodes import folder_of
from qc.kernels.models.matrix import softmax

_LEAST_SHARE = 1e-4
# A score by past terms that needs several rare words, and so is as telling as any.
_STRONG_RECALL = 9
# Links are followed from this many of the best files, and of those that were read last.
_LINKED_BEST, _LINKED_SEEN, _LEAST_LINKED_SHARE = 3, 2, 0.05
_SHARED_WITH_TWINS = ("coarse_share", "history.recent", "history.similar", "context.match")
# Features of the prompt, and so the same for every file. They tell the ranker which others to
# trust.
_SITUATION = (
    "words", "weight", "rarest", "best", "runner_up", "any_named", "history.any", "history.nearest",
    "commits.any", "seen.count", "context.any", "cited.any", "traced.any", "asks",
    "is_report", "history.sessions",
)  # fmt: skip
FEATURES = (
    *lookups.FEATURES,
    *(f"{it}.{name}" for it in PRIORS for name in (*PRIORS[it], *RECALLED[it], "folder")),
    *(f"{name}.{by}" for name in (*_SHARED_WITH_TWINS, "named", "seen") for by in ("twin", "near")),
    *(f"links.{way}.{seeds}" for way in ("used", "users") for seeds in ("best", "seen")),
    "bm25.of_best", "strength", "lookup.share", "lookup.log_share", "is_dump", "traced", "cited",
    "cited.often", "context.match", "context.named", "seen", "seen.lately",
    "pairs.rarity", "pairs.share", "pairs.of_best", "no_parent",
    "history.terms.strength", *verbatim.FEATURES, *_SITUATION,
)  # fmt: skip


@lru_cache(maxsize=1 << 12)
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


def _by_content(found: Candidates) -> Evidence:
    """Starts the table with the lookups' features, and with the lookups' own ranking."""
    coarse = {file: found.coarse.get(file, 0.0) for file in found.files.values()}
    as_lookup = lookups.describe_files(found.index, found.query, coarse)
    rows, width = as_lookup.rows, len(lookups.FEATURES)
    blank = bytearray(rows.itemsize * (len(FEATURES) - width))
    widened = blank.join([*(rows[at : at + width] for at in range(0, len(rows), width)), b""])
    table = Evidence(as_lookup.files, FEATURES, widened)
    shares = softmax(LookupModel.shipped().files.score(rows))
    table.fill("lookup.share", shares)
    table.fill("lookup.log_share", [log(share + _LEAST_SHARE) for share in shares])
    weight, bm25 = sum(found.query.strengths), table.column("bm25")
    table.fill("strength", [log1p(score * weight) for score in coarse.values()])
    if best := max(bm25):
        table.fill("bm25.of_best", [value / best for value in bm25])
    kinds, lengths = map(found.index.kind, table.files), map(exp, table.column("lines"))
    table.fill("is_dump", map(is_dump, found.paths, kinds, lengths))
    table.fill("no_parent", [b"/" not in path for path in found.paths])
    return table


def _add_mentions(table: Evidence, found: Candidates) -> None:
    for name, scores in found.mentions.items():
        if scores:
            table.fill(name, [scores.get(path, 0) for path in found.paths])
    if most := max(found.mentions["cited"].values(), default=0):
        counts = table.column("cited")
        table.fill("cited", [count / most for count in counts])
        table.fill("cited.often", map(log1p, counts))
    if most := max(rarities := table.column("pairs.rarity")):
        table.fill("pairs.of_best", [rarity / most for rarity in rarities])
        table.fill("pairs.rarity", map(log1p, rarities))
        table.fill("pairs.share", map(sqrt, table.column("pairs.share")))
    if ages := {path: age for age, path in enumerate(found.seen)}:
        table.fill("seen", [path in ages for path in found.paths])
        table.fill("seen.lately", [exp(-ages[p] / 3) if p in ages else 0 for p in found.paths])


def _add_memories(table: Evidence, found: Candidates) -> None:
    folders, roots = list(map(folder_of, found.paths)), backends.sparse.roots
    for source, (memory, signals) in found.recalled.items():
        files, places = memory.files(found.paths, found.prefix), memory.files(folders, found.prefix)
        for name, vector in signals.items():
            # The "with_" signals are fractions already. The others are scaled by their maximum.
            table.fill(f"{source}.{name}", roots(vector, files, name.startswith("with_")))
        table.fill(f"{source}.folder", roots(memory.prior("folder"), places, 1))
        if source == "history":
            table.fill("history.terms.strength", roots(signals["terms"], files, _STRONG_RECALL))


def _add_groups(table: Evidence, found: Candidates) -> None:
    """Gives each file the best score in its folder and its module: a test rises with its source."""
    for kind, group_of in (("near", folder_of), ("twin", _module_name)):
        groups = list(map(group_of, found.paths))
        bests = {name: _best_by(groups, table.column(name)) for name in _SHARED_WITH_TWINS}
        for name, scores in (("named", found.mentions["named"]), ("seen", found.lately)):
            bests[name] = _best_by(map(group_of, scores), scores.values())
        for name, best in bests.items():
            if best:
                table.fill(f"{name}.{kind}", [best.get(group, 0) for group in groups])


def _add_links(table: Evidence, found: Candidates) -> None:
    columns = map(table.column, ("lookup.share", "named", "traced"))
    best = nlargest(_LINKED_BEST, zip(map(max, *columns), found.paths, strict=True))
    seeds = {
        "best": {path: share for share, path in best if share >= _LEAST_LINKED_SHARE},
        "seen": {p: found.lately[p] for p in found.seen[:_LINKED_SEEN] if p in found.files},
    }
    for name, weights in seeds.items():
        files = {found.files[path]: weight for path, weight in weights.items()}
        readable = {
            it: weight for it, weight in files.items() if found.allowed(found.index.path(it))
        }
        links = linked_files(found.index, readable, set(table.files))
        for way, scores in links._asdict().items():
            table.fill(f"links.{way}.{name}", [sqrt(scores[file]) for file in table.files])


def _add_situation(table: Evidence, found: Candidates) -> None:
    scores, query, mentions = [*found.coarse.values()] or [0], found.query, found.mentions
    history = found.recalled.get("history")
    facts = {
        "words": log1p(len(found.words)),
        "weight": log1p(sum(query.strengths)),
        "rarest": max(query.strengths, default=0),
        "best": scores[0],
        "runner_up": scores[SEEDS] / scores[0] if len(scores) > SEEDS else 0,
        "any_named": bool(mentions["named"]),
        "history.any": bool(history),
        "history.nearest": found.nearest.get("history", 0),
        "commits.any": "commits" in found.recalled,
        "seen.count": log1p(len(found.seen)),
        "context.any": "context.match" in mentions,
        "cited.any": bool(mentions["cited"]),
        "traced.any": bool(mentions["traced"]),
        "asks": found.asks,
        "is_report": found.is_report,
        "history.sessions": log1p(history[0].sessions.episodes) if history else 0,
    }
    for name, value in facts.items():
        if value:
            table.fill(name, [value] * len(table.files))


def describe(found: Candidates) -> Evidence:
    """Computes a row of `FEATURES` for each candidate."""
    if not found.paths:
        return Evidence([], FEATURES, bytearray())
    table = _by_content(found)
    verbatim.describe(table, found)
    for add in (_add_mentions, _add_memories, _add_groups, _add_links, _add_situation):
        add(table, found)
    return table
