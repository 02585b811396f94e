"""Recognises data dumps, scraped pages and lock files. They hold any word, and go unread."""

from __future__ import annotations

import re

from qc.index.kinds import DATA, EXAMPLE, HEADER, SCRIPT, SOURCE, TEST

_CODE = (SOURCE, HEADER, TEST, EXAMPLE, SCRIPT)
_SERIALISED = tuple(b".json .jsonl .ndjson .csv .tsv .xml .html .htm .log .snap .txt".split())
# Data has any unknown extension, so a short file of that kind may well be settings.
_MOST_LINES_OF_SETTINGS, _MOST_LINES_WRITTEN = 300, 1000
_BY_PATH = re.compile(
    rb"[-.]lock\.(?:json|ya?ml|hcl)$|\.lock(?:file)?$"
    rb"|(?:^|/)(?:scraped?|crawl(?:ed)?|dumps?|datasets?|caches?)/(?!.*readme)"
    rb"|[0-9a-f]{12}[^/]*$"
)


def is_dump(path: bytes, kind: int, lines: float) -> bool:
    path = path.lower()
    if path.endswith(_SERIALISED):
        if kind == DATA or lines > _MOST_LINES_WRITTEN:
            return True
    elif kind in _CODE:
        return False
    return (kind == DATA and lines > _MOST_LINES_OF_SETTINGS) or bool(_BY_PATH.search(path))
