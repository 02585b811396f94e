"""Reads the routes that frameworks take from a file's path: Next, Nuxt, SvelteKit, Remix, Astro."""

from __future__ import annotations

import re

from qc.answers.relations.sources import SourceFile
from qc.answers.values.registrations import Registration
from qc.answers.values.urls import METHODS, Segments, segments_of

_SCRIPT = r"\.(?:[jt]sx?|vue|svelte|astro|mdx)"
_LAYOUTS = (
    re.compile(rf"(?:^|/)app/(?P<path>(?:.*/)?)(?:route|page){_SCRIPT}$"),
    re.compile(rf"(?:^|/)routes/(?P<path>(?:.*/)?)\+(?:server|page(?:\.server)?){_SCRIPT}$"),
    re.compile(r"(?:^|/)server/(?:routes/|(?=api/))(?P<path>.*?)(?:\.(?P<method>[a-z]+))?\.[jt]s$"),
    re.compile(rf"(?:^|/)app/routes/(?P<flat>.*?)(?:/route)?{_SCRIPT}$"),
    re.compile(rf"(?:^|/)pages/(?P<path>.*?)(?:/page)?{_SCRIPT}$"),
)
_VERBS = "|".join(METHODS).encode()
_EXPORT = re.compile(rb"^export .*?\b(%b|default|loader|action)\b" % _VERBS, re.MULTILINE)


def route_of_path(path: str) -> tuple[Segments, str] | None:
    """Gives the route that a path would have, and the method that it names, if any."""
    if not (found := next(filter(None, (it.search(path) for it in _LAYOUTS)), None)):
        return None
    groups = found.groupdict()
    names = (groups.get("path") or (groups.get("flat") or "").replace(".", "/")).split("/")
    # Groups, slots and layouts are no part of the URL.
    shown = [it for it in names if it[:1] not in "(@_" and it != "index"]
    return segments_of("/".join(shown)), (groups.get("method") or "").upper()


def served_by(file: SourceFile, segments: Segments, method: str) -> list[Registration]:
    """Lists a route for each handler that the file exports. A component is its own handler."""
    exports = {it[1].decode(): file.line_at(it.start()) for it in _EXPORT.finditer(file.text)}
    if not exports and file.path.endswith((".vue", ".svelte", ".astro", ".mdx")):
        exports = {"default": 1}
    return [
        Registration(line, segments, frozenset({name, method}.intersection(METHODS)), weight=0.95)
        for name, line in exports.items()
    ]
