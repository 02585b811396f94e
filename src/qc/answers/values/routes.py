"""Finds the line that registers a URL, through the prefixes under which its router is mounted."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

from qc.answers.citations import cited, nowhere, search_command
from qc.answers.deadline import check_deadline
from qc.answers.findings import Finding, Inquiry
from qc.answers.relations.claims import listed
from qc.answers.relations.imports import resolver_of
from qc.answers.relations.lines import lines_of
from qc.answers.relations.records import Site
from qc.answers.relations.sources import IN_CODE, NAMING, SourceFile, file_at
from qc.answers.values.file_routes import route_of_path, served_by
from qc.answers.values.registrations import Registration, registrations
from qc.answers.values.surroundings import is_in_prose, is_in_tests, site_at
from qc.answers.values.urls import METHODS, WILDCARD, Segments, agreement, fixed, segments_of
from qc.answers.values.wanted import terms_in
from qc.base.english.lexicon import FUNCTION_WORDS, word_set
from qc.base.formats.segment import STRING

_MOST_FILES = 24
_MOST_SHOWN = 6
_SURE, _ABSENT = 0.97, 0.93
# What a match is worth if no mount gives its prefix: a usual one, its folder's name, or any other.
_USUAL, _BY_FOLDER, _UNEXPLAINED = 0.85, 0.72, 0.3
# And if the question leaves out the route's first segments.
_SHORTENED = 0.85
_USUAL_PREFIX = re.compile(r"api|v\d+|rest")
_HOST_OR_QUERY = re.compile(r"^(?:\w+://[^/]*|localhost[:\d]*)|\?(?!P?<).*")
_FRAMING = word_set("endpoint route page handler url path api")
_ROUTING = "route routes router routers app api r mux use mount nest include yield new bp urls"


class _Declared(NamedTuple):
    file: SourceFile
    route: Registration


class _Match(NamedTuple):
    declared: _Declared
    fit: float
    mounts: tuple[_Declared, ...] = ()

    @property
    def score(self) -> float:
        file, route = self.declared
        in_tests = 0.5 if is_in_tests(file, route.line) else 1
        return float(self.fit * route.weight * in_tests * file.prior**0.4)


def _asked(inquiry: Inquiry) -> tuple[str, str]:
    """Gives the path that the topic has or spells in words, and the method, if one is named."""
    tokens = [it.strip("\"'`,") for it in inquiry.topic.text.split()]
    methods = [it.upper() for it in tokens if it.upper() in METHODS]
    # "get" among the action's words is most often a verb.
    methods += [it.upper() for it in inquiry.said if it.upper() in METHODS[1:]]
    paths = [_HOST_OR_QUERY.sub("", it) for it in tokens if "/" in it]
    if not paths:
        words = (it.lower() for it in tokens if it.upper() not in METHODS)
        paths = ["/".join(it for it in words if it not in FUNCTION_WORDS | _FRAMING)]
    return paths[0] if len(paths) == 1 else "", "".join(methods[:1])


def _declared_in(files: list[SourceFile]) -> list[_Declared]:
    return [_Declared(file, route) for file in files for route in registrations(file.text)]


def _files(inquiry: Inquiry, asked: Segments) -> list[SourceFile]:
    """Lists the files that have the most of the segments, counting the rarer ones for more."""
    sources, scores = inquiry.sources, Counter[SourceFile]()
    for segment in fixed(asked) or ["route", "get"]:
        check_deadline(inquiry)
        files = sources.proposed(segment, inquiry.scope, IN_CODE | 1 << STRING)
        spelled = re.compile(
            rb"""["'`/:^]%b\b""" % re.escape(segment.encode(errors="replace")), re.IGNORECASE
        )
        files = [it for it in files if it.is_code and sources.allow(it.path)]
        files.sort(key=lambda it: -it.prior * (1 + _looks_routed(it.path)))
        files = [it for it in files[: 6 * _MOST_FILES] if spelled.search(it.text) or not asked]
        scores.update(dict.fromkeys(files, 1 + 100 // (len(files) + 1)))
    return nlargest(
        _MOST_FILES, scores, lambda it: scores[it] * it.prior**0.4 * (1 + _looks_routed(it.path))
    )


def _looks_routed(path: str) -> bool:
    return bool(re.search(r"(?i)rout|controller|urls|server|handler|http|\b(?:main|app)\.", path))


def _targets(mount: Registration) -> list[str]:
    """Lists the names in a mount's statement that may say what it mounts."""
    statement = re.sub(r"""["'`]/[^"'`]*["'`]""", "", mount.text.partition("(")[2])
    return [
        it for it in re.findall(r"[A-Za-z_]\w+", statement) if it.lower() not in _ROUTING.split()
    ]


def _is_tied(mount: _Declared, inner: _Declared) -> bool:
    """Says whether a mount names the other's file, its folder, or what it is declared in."""
    symbol = inner.file.outline.enclosing(inner.route.line)
    receiver = re.findall(r"(\w+)\.\w+\(", inner.route.text)[:1]
    own = {*receiver, *([symbol.name] if symbol else [])}
    place = terms_in(" ".join(inner.file.path.rpartition(".")[0].split("/")[-2:]))
    usual = terms_in(_ROUTING) | {b"rout"}
    return any(
        name in own or (mount.file is not inner.file and (terms_in(name) - usual) & place)
        for name in _targets(mount.route)
    )


def _mounted(
    prefix: Segments, inner: _Declared, mounts: list[_Declared]
) -> Iterator[tuple[float, tuple[_Declared, ...]]]:
    """Yields each chain of mounts that makes up a prefix, with how sure it is."""
    if not prefix:
        yield 1.0, ()
        return
    unusual = {it for it in prefix if not _USUAL_PREFIX.fullmatch(it)}
    is_in_path = unusual <= set(re.split(r"[/.]", inner.file.path.lower()))
    yield (_UNEXPLAINED if not is_in_path else _BY_FOLDER if unusual else _USUAL), ()
    ending: dict[Segments, tuple[float, _Declared]] = {}
    for mount in mounts:
        segments = tuple(it for it in mount.route.segments if it != WILDCARD)
        if segments and (fit := agreement(segments, prefix[-len(segments) :])):
            is_usual = all(map(_USUAL_PREFIX.fullmatch, segments))
            fit *= 1.0 if _is_tied(mount, inner) else 0.92 if is_usual else 0.6
            if fit > ending.get(segments, (0.0,))[0]:
                ending[segments] = fit, mount
    for segments, (fit, mount) in ending.items():
        for outer, chain in _mounted(prefix[: -len(segments)], mount, mounts):
            yield fit * outer, (mount, *chain)


def _match(declared: _Declared, asked: Segments, mounts: list[_Declared]) -> _Match:
    own, best = declared.route.segments, _Match(declared, 0.0)
    if len(own) > len(asked) and fixed(asked) and asked[0] == own[-len(asked)]:
        left_out = all(map(_USUAL_PREFIX.fullmatch, own[: -len(asked)]))
        fit = agreement(own[-len(asked) :], asked) * _SHORTENED
        return _Match(declared, fit if left_out else fit * 0.9)
    cuts = range(len(asked) + 1) if WILDCARD in own else [len(asked) - len(own)]
    for cut in cuts:
        if cut >= 0 and (fit := agreement(own, asked[cut:])):
            sureness, chain = max(_mounted(asked[:cut], declared, mounts), key=lambda it: it[0])
            # A route with no word of its own fits anything, unless a mount leads to it.
            is_anchored = fixed(own) or not fixed(asked) or (chain and _is_tied(chain[0], declared))
            if is_anchored and fit * sureness > best.fit:
                best = _Match(declared, fit * sureness, chain)
    return best


def _by_path(inquiry: Inquiry, asked: Segments) -> Iterator[_Match]:
    files = resolver_of(inquiry.sources).files
    if (routes := files.tree.cache.get(route_of_path)) is None:
        found = ((path, route_of_path(path)) for path in sorted(files.all()))
        routes = files.tree.cache[route_of_path] = [(path, *it) for path, it in found if it]
    for path, segments, method in routes:
        fit = agreement(segments, asked) if fixed(segments) or not fixed(asked) else 0
        file = file_at(inquiry.sources, path) if fit and inquiry.sources.allow(path) else None
        if file and inquiry.scope.admits(path, file.kind):
            yield from (
                _Match(_Declared(file, it), fit) for it in served_by(file, segments, method)
            )


def _mounted_files(inquiry: Inquiry, asked: Segments, mounts: list[_Declared]) -> list[SourceFile]:
    """Lists the files that define what is mounted under the URL. They may have no word of it."""
    last = fixed(asked)[-1:]
    names = [
        it for _, mount in mounts if fixed(mount.segments)[-1:] == last for it in _targets(mount)
    ]
    sources, files = inquiry.sources, list[SourceFile]()
    for name in list(dict.fromkeys(names))[:4]:
        files += sources.proposed(name, inquiry.scope, NAMING)[:3]
    paths = resolver_of(sources).files.all() if names else ()
    named = (it for it in paths if last[0] in it.lower() and _looks_routed(it))
    files += filter(None, (file_at(sources, it) for it in sorted(named)[:_MOST_SHOWN]))
    return [
        it
        for it in files
        if it.is_code and sources.allow(it.path) and inquiry.scope.admits(it.path, it.kind)
    ]


def _matches(inquiry: Inquiry, asked: Segments) -> list[_Match]:
    files = _files(inquiry, asked)
    mounts = [it for it in _declared_in(files) if it.route.is_mount]
    if fixed(asked):
        files = list(dict.fromkeys(files + _mounted_files(inquiry, asked, mounts)))
    words = set(fixed(asked))
    declared = [
        it
        for it in _declared_in(files)
        if len(asked) >= len(fixed(it.route.segments)) or words & set(it.route.segments)
    ]
    mounts = [it for it in mounts if words.intersection(it.route.segments)]
    matches = [_match(it, asked, mounts) for it in declared if not it.route.is_mount]
    # What is mounted may be a handler, or a router that qc cannot read.
    whole = (it for it in mounts if not it.route.text.rstrip().endswith((" do", "{")))
    matches += [_Match(it, 0.7 * agreement(it.route.segments, asked)) for it in whole]
    return [it for it in (*matches, *_by_path(inquiry, asked)) if it.fit]


def _absence(inquiry: Inquiry, path: str, asked: Segments) -> Finding | None:
    """Claims that a route is nowhere only if one of its words is in no code and no file's path."""
    sources, roles = inquiry.sources, IN_CODE | 1 << STRING
    words = [it for it in fixed(asked) if not _USUAL_PREFIX.fullmatch(it)]
    for place, word in enumerate(words):
        if not re.fullmatch(r"[a-z][a-z_-]+", word) or sources.has_path(word):
            continue
        spellings = (word, word.replace("-", "_"))
        files = (it for each in spellings for it in sources.proposed(each, inquiry.scope, roles))
        if all(it.is_prose for it in files):
            found = lines_of(sources, word, inquiry.scope)._replace(sites=())
            # A later word may be a parameter's value, in a route that qc cannot read.
            confidence = _ABSENT * (0.9 if place else 1)
            return nowhere(inquiry, found, confidence, f'has "{word}" in its code, as {path} needs')
    return None


def _is_rival(match: _Match, best: _Match) -> bool:
    """The same URL under another method, or in another branch of one file, is no rival."""
    own, other = best.declared.route.methods, match.declared.route.methods
    is_elsewhere = match.declared.file is not best.declared.file
    return (
        is_elsewhere
        and match.declared not in best.mounts
        and (not (own and other) or bool(own & other))
    )


def _site(declared: _Declared, asked: Segments, weight: float, note: str = "") -> Site:
    words = fixed(declared.route.segments) or fixed(asked) or ["/"]
    return site_at(declared.file, declared.route.line, words[-1], weight, note)


def find_route(inquiry: Inquiry) -> Finding | None:
    path, method = _asked(inquiry)
    if not path:
        return None
    asked = segments_of(path)
    matches = _matches(inquiry, asked)
    if not matches:
        return _absence(inquiry, path, asked) if "/" in inquiry.topic.text else None
    allowed = [
        it for it in matches if not method or method in (it.declared.route.methods or METHODS)
    ]
    ranked = sorted(allowed or matches, key=lambda it: -it.score)[: 2 * _MOST_SHOWN]
    ranked = [it for it in ranked if not is_in_prose(it.declared.file, it.declared.route.line)]
    if not ranked:
        return None
    best = ranked[0]
    shown = [it for it in ranked if it.score >= 0.75 * best.score][:_MOST_SHOWN]
    file, route = best.declared
    rivals = {it.declared.file: it.score for it in reversed(ranked) if _is_rival(it, best)}
    lead = 1 / (1 + sum((score / best.score) ** 8 for score in rivals.values()) / 2)
    confidence = _SURE * lead * min(1.0, best.fit * route.weight + 0.12)
    confidence *= (1 if allowed else 0.4) * (0.6 if is_in_tests(file, route.line) else 1)
    sites = [_site(it.declared, asked, it.score) for it in shown]
    sites += [_site(it, asked, best.score / 2, "mounts it") for it in best.mounts]
    methods = "/".join(sorted(route.methods))
    reason = f"{f'{methods} {path}'.strip()} is registered at {sites[0]}"
    reason += "" if allowed else f", but not for {method}"
    if best.fit <= _UNEXPLAINED:
        reason += ", if something gives it the rest of the path"
    if others := [str(it) for it, score in rivals.items() if score >= 0.75 * best.score]:
        reason += f"; it is also in {listed(others)}"
    command = search_command([sites[0].name], [it.path for it in sites])
    return cited(inquiry, sites, confidence, reason, command)
