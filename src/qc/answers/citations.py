"""Makes a finding from the lines that it rests on, and quotes them without giving away a secret."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from qc.answers.findings import Finding, Inquiry
from qc.answers.relations.claims import completeness
from qc.answers.relations.hits import hit_of, probabilities
from qc.answers.relations.records import Found, Site
from qc.base.nearness import is_within
from qc.planning import actions

_MOST_QUOTED = 160
# What is quoted may have begun on the cited line, and run on below it.
_LINES_QUOTED = 16


@lru_cache(maxsize=64)
def _lines_with_secrets(path: str, text: bytes) -> dict[int, str]:
    from qc.safety.secrets import find_secrets

    decoded, found = text.decode(errors="replace"), dict[int, str]()
    for start, end in find_secrets(decoded, path):
        first = decoded.count("\n", 0, start) + 1
        found |= enumerate(decoded[start:end].split("\n"), first)
    return found


def quoted(inquiry: Inquiry, site: Site, text: str) -> str:
    """Gives a text that was read at a site, on one line, or "" if a model may not be told it.

    A hit is masked for a model, and has no text outside the asker's folder. A reason is not.
    """
    if not is_within(inquiry.shown, site.path):
        return ""
    secrets = _lines_with_secrets(site.path, site.file.text)
    below = (secrets.get(site.line + n, "").strip() for n in range(1, _LINES_QUOTED))
    if site.line in secrets or any(it and it[:8] in text for it in below):
        return ""
    text = " ".join(text.split())
    return text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}…"


def search_command(texts: Sequence[str], paths: Sequence[str] = ()) -> list[str]:
    patterns = [part for text in dict.fromkeys(texts) for part in ("-e", text)]
    return ["grep", "-rniIF", *patterns, *([f"./{it}" for it in dict.fromkeys(paths)] or ["."])]


def cited(
    inquiry: Inquiry, sites: Sequence[Site], confidence: float, reason: str, command: list[str]
) -> Finding:
    """Keeps the sites in their order, each line once, and as many files as the limit allows."""
    lines = {(site.path, site.line): site for site in reversed(sites)}
    sites = [lines[key] for key in dict.fromkeys((site.path, site.line) for site in sites)]
    weights = {site.path: site.weight for site in reversed(sites)}
    paths = list(dict.fromkeys(site.path for site in sites))
    shown = paths[: inquiry.limit or None]
    shares = probabilities(confidence, [weights[path] for path in shown])
    chances = dict(zip(shown, shares, strict=True))
    hits = [hit_of(it, chances[it.path], inquiry.code) for it in sites if it.path in chances]
    return Finding(tuple(hits), confidence, reason, total=len(paths), commands=(command,))


def nowhere(inquiry: Inquiry, found: Found, confidence: float, subject: str) -> Finding:
    """Reports that a search of code found nothing. It is `absent` if nothing could hide a match."""
    shown = completeness(
        inquiry.sources, found, inquiry.scope, relation=actions.USES, thorough=True
    )
    place = f" {inquiry.scope}" if any(inquiry.scope) else ""
    return Finding(
        (),
        confidence if shown.is_shown else 0.0,
        f"{shown.no_file}{place} {subject}{shown.caveat}",
        absent=shown.is_shown,
        commands=(search_command(found.words),) if found.words else (),
    )
