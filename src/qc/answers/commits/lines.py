"""Answers for some lines of a file, typed as `path:FROM` or `path:FROM-TO`."""

from __future__ import annotations

import re

from qc.answers.commits import files
from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import Checkout, plain_text
from qc.answers.commits.rounds import Search
from qc.answers.findings import Finding
from qc.answers.relations.hits import hit_of
from qc.answers.relations.records import Site
from qc.answers.relations.sources import file_at
from qc.planning import actions as a

PATH_WITH_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:-L?(\d{1,9})|:\d+)?")


def of_lines(checkout: Checkout, typed: re.Match[str], action: str) -> Search[Finding]:
    """Gives the commit that last changed the lines. Git numbers them as HEAD has them."""
    first, last = sorted((int(typed[2]), int(typed[3] or typed[2])))
    paths = [it for it in files.present_paths(checkout, typed[1], "file") if checkout.may_name(it)]
    if len(paths) != 1:
        return v.unsure(f"{typed[1]} names no one file", v.file_hits(checkout, paths))
    path, name = paths[0], v.shown(checkout, paths[0])
    if inner := v.in_inner_repository(checkout, path):
        return inner
    file, here = file_at(checkout.sources, checkout.in_tree(path)), v.file_hits(checkout, paths)
    lines = file.text.removesuffix(b"\n").split(b"\n") if file else []
    if not file or not 1 <= first <= last <= len(lines):
        return v.unsure(f"qc can read no such lines in {name}", here)
    (blob,) = yield [("cat-file", "blob", f"HEAD:{path}")]
    if plain_text(blob.stdout).split(b"\n")[:last] != lines[:last]:
        return v.unsure(f"{name} has edits that are not committed, in or above those lines", here)
    options = (f"-{v.how_many(checkout)}", *(yield from checkout.own_commits()))
    span = f"-L{first},{last}:"
    entries = yield from checkout.log("--no-patch", "--find-renames", *options, span + path, "HEAD")
    if not entries:
        return v.unsure(f"no commit was found that changed those lines of {name}", here)
    place = f"{name}:{first}" + f"-{last}" * (last > first)
    reason = f"{place} was last changed in {v.described(entries[0])}"
    # "Who wrote this line" asks for the same commit, but "when was it added" may mean an older one.
    is_meant = action == a.CHANGED or (action == a.ADDED and "who" in checkout.said)
    chance = v.VERIFIED if is_meant and not entries[0].is_merge else v.UNSURE
    command = ("log", *options, span + checkout.in_tree(path))
    hit = hit_of(Site(file, first, "", "use"), 0.0, checkout.inquiry.code)
    return v.found(checkout, entries, [hit], chance, reason, command)
