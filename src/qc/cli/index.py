"""Runs `qc index`, which builds or refreshes a tree's index, and says what it leaves out."""

from __future__ import annotations

import json
from collections import Counter

from qc.answers.relations.claims import subfolder_caveat
from qc.answers.repository import Repository
from qc.base.display import format_table, printable
from qc.cli.options import REPO_HELP, command_parser, paged, place_of
from qc.index.place import Place


def run(argv: list[str]) -> int:
    parser = command_parser(
        "index",
        "Build or refresh a repository's index. `qc ask` does so by itself; this shows what the "
        "index covers, and drops from it the words of files that are gone or ignored. A skipped "
        "folder counts once, whatever it holds.",
        "qc index --repo ~/code/shop --skipped",
    )
    parser.add_argument("--repo", metavar="DIR", help=REPO_HELP)
    parser.add_argument("--skipped", action="store_true", help="list each skipped path and why")
    parser.add_argument("--rebuild", action="store_true", help="build it anew, even if it is fresh")
    options = parser.parse_args(argv)

    def save(place: Place) -> Repository:
        repository = Repository(place.root)
        if options.rebuild:
            repository.rebuild()
        repository.save()
        return repository

    repository = place_of(options.repo).or_narrowed(save)
    coverage = repository.coverage()
    counts = dict(Counter(coverage.skipped.values()).most_common())
    if options.json:
        report = {**coverage._asdict(), "skipped": counts}
        print(json.dumps(report | ({"skipped_paths": coverage.skipped} if options.skipped else {})))
        return 0
    narrowed = printable(subfolder_caveat(repository.root))
    totals = ((f"{n:,}", why) for why, n in counts.items())
    with paged(options.skipped):
        print(f"{coverage.files:,} files indexed, {coverage.bytes:,} bytes of text{narrowed}")
        if counts:
            rows = coverage.skipped.items() if options.skipped else totals
            print(format_table(("skipped", "why"), rows))
    return 0
