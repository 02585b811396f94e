"""Reads the routes that a file registers, each with the prefixes that the same file gives it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from qc.answers.values.urls import METHODS, PARAMETER, Segments, segments_of

_VERBS = "|".join(METHODS)
_PATH = r"""(?:(?:path|value)\ ?=\ ?\{?)?r?(?P<quote>["'`])(?P<path>[^"'`\n]*)(?P=quote)"""
_GROUPING = (
    "use|mount|nest|nest_service|group|mapgroup|scope|namespace|pathprefix|basepath|prefix|forward"
    "|controller|setglobalprefix|stripprefix|map"
)
_CALL = re.compile(
    rf"""(?P<before>@|\#\[|\[|\.|::|->|^[\ \t]*|=\ )(?:Http|Map(?!Group))?
    (?P<verb>(?i:{_VERBS}|{_GROUPING}|all|any|match|route|api_route|websocket|ws|live|handle
        |handlefunc|request|resource|path|re_path|url|add_url_rule|add_api_route|add_route
        |route_service|createFileRoute))(?:Mapping)?
    (?:\(\s*(?:(?:http\.Method\w+|"[A-Z]+"),\s*)?|\ )(?:{_PATH}|:(?P<symbol>\w+)|(?P<empty>\)))""",
    re.VERBOSE | re.MULTILINE,
)
_BARE_DECORATOR = re.compile(rf"\s*(?:@|\[Http)(?P<verb>(?i:{_VERBS}))(?:Mapping|\])\s*$")
# A table's row, a comparison with the request's path, or an element.
_OTHER = re.compile(
    r"""(?:\b(?:[pP]ath|url|[pP]attern|route)(?::\ +|=\{?)|(?i:path|pathname|url)\ [=!]==?[ ]
    |\bcase[ ]|^\s*(?=["']/[^"'\n]*["']\ ?(?::|=>)))(?P<quote>["'])(?P<path>/[^"'\n]*)(?P=quote)""",
    re.VERBOSE,
)
_PREFIX_OPTION = re.compile(r"""\b(?:url_)?prefix\ ?[=:]\ ?["'](?P<path>/[^"'\n]*)""", re.VERBOSE)
_RESOURCES = re.compile(r"\s*resource(?P<plural>s?) [:\"]/?(?P<name>\w+)")
_ACTIONS = {
    "index": ("GET", ()), "create": ("POST", ()), "new": ("GET", ("new",)),
    "show": ("GET", (PARAMETER,)), "update": ("PUT PATCH", (PARAMETER,)),
    "destroy": ("DELETE", (PARAMETER,)), "edit": ("GET", (PARAMETER, "edit")),
}  # fmt: skip
_MAY_REGISTER = re.compile(r"""["'`/]|^\s*[@\[]|\bdo\b|^\s*\w+ :""")
_CLIENT = re.compile(
    r"(?i)\bawait\b|(?:axios|client|requests?|fetch\w*|httpx?|\$|cy|ky|session|params|headers)\.$"
)
_METHOD = re.compile(
    rf"""["'.:]({_VERBS})\b|Method(?i:({_VERBS}))\b|(?:[ .(:])((?i:{_VERBS}))(?:_service)?\(
    |(?:method|via):\ \[?["':]((?i:{_VERBS}))""",
    re.VERBOSE,
)
_ASSIGNED = re.compile(r"(\w+)(?:: [\w<>]+)? :?= ")
_WINDOW = 5


class Registration(NamedTuple):
    """Is a route, or with `is_mount` a prefix for others. `methods` is empty if any will do.

    `text` is its statement, which names a mount's target. `weight` is low for a doubtful shape.
    """

    line: int
    segments: Segments
    methods: frozenset[str] = frozenset()
    is_mount: bool = False
    text: str = ""
    weight: float = 1.0


def _methods_in(text: str) -> frozenset[str]:
    return frozenset("".join(groups).upper() for groups in _METHOD.findall(text))


def _statement(lines: list[str], number: int) -> str:
    """Gives a line with those that its open brackets run on to."""
    text = lines[number]
    for below in lines[number + 1 : number + _WINDOW]:
        if text.count("(") <= text.count(")") or text.rstrip().endswith("{"):
            break
        text += f"\n{below}"
    return text


def _called(line: int, call: re.Match[str], text: str) -> Registration | None:
    verb, path = call["verb"].lower(), call["path"] or call["symbol"] or ""
    before, after = text[: call.start("verb")], text[call.end() :]
    is_decorator = before.lstrip()[:1] in ("@", "#", "[")
    is_statement = not before.strip() and call[0].lstrip()[len(verb)] == " "
    if " " in path and path.partition(" ")[0] in METHODS:
        path = path.partition(" ")[2]
    is_urlconf = verb in ("path", "re_path", "url") and after.startswith(",")
    is_loose = is_decorator or is_statement or is_urlconf or "->" in before or "::" in before
    if " " in path or not (path.startswith("/") or is_loose or verb == "setglobalprefix"):
        return None
    segments = segments_of(path)
    is_grouping = re.fullmatch(_GROUPING, verb) or "include(" in after
    is_router = verb == "route" and not is_decorator and not _methods_in(after)
    if is_grouping or (is_router and after.startswith(",")):
        return Registration(line, segments, is_mount=True, text=text)
    if re.search(r"\)\s*\.await|, &", after):  # It sends a request.
        return None
    has_handler = re.match(
        r"""\s*,\s*[^\s"'`{]|\s*,\s*["'{].*(?:[#@]|,)|\)?\s*(?:do\b|\{|[.(])""", after
    )
    is_client = _CLIENT.search(before) and not verb.startswith("handle")
    if not (is_decorator or is_statement) and (is_client or not has_handler):
        return None
    methods = frozenset([verb.upper()]) if verb.upper() in METHODS else _methods_in(text)
    return Registration(line, segments, methods, text=text)


def _resources(line: int, found: re.Match[str], text: str) -> Iterator[Registration]:
    """Expands the routes that Rails and Phoenix make for a resource."""
    only, without = (re.search(rf"{it}: (\S?\w?\[.*?\]|:\w+)", text) for it in ("only", "except"))
    for action, (methods, tail) in _ACTIONS.items():
        listed = re.compile("destroy|delete" if action == "destroy" else action).search
        if (only and not listed(only[1])) or (without and listed(without[1])):
            continue
        tail = tail if found["plural"] else tuple(it for it in tail if it != PARAMETER)
        yield Registration(line, (found["name"], *tail), frozenset(methods.split()), text=text)
    if text.rstrip().endswith(" do"):
        inner = (found["name"], PARAMETER) if found["plural"] else (found["name"],)
        yield Registration(line, inner, is_mount=True, text=text)


def _on_line(lines: list[str], number: int) -> Iterator[Registration]:
    line, head = number + 1, lines[number]
    text = _statement(lines, number)
    if found := _RESOURCES.match(head):
        yield from _resources(line, found, text)
    elif found := _BARE_DECORATOR.match(head):
        yield Registration(line, (), frozenset([found["verb"].upper()]), text=text)
    elif found := _PREFIX_OPTION.search(text if "(" in head else ""):
        yield Registration(line, segments_of(found["path"]), is_mount=True, text=text)
    elif calls := [it for it in _CALL.finditer(text) if it.start() < len(head)]:
        yield from filter(None, (_called(line, call, text) for call in calls))
    elif found := _OTHER.search(head):
        around = head if "==" in head else "\n".join(lines[max(number - 1, 0) : number + 2])
        methods = _methods_in(around)
        weight = 0.9 if methods or "==" in head or "<Route" in around else 0.6
        is_request = re.search(r"\b(?:return|fetch|await)\b.*(?:path|url):", head)
        weight = 0.3 if is_request else weight
        yield Registration(line, segments_of(found["path"]), methods, text=text, weight=weight)


@lru_cache(maxsize=256)
def registrations(source: bytes) -> tuple[Registration, ...]:
    """A prefix holds for the block that it opens, the class below it, or the name it is given."""
    lines = source.decode(errors="replace").split("\n")
    found: list[Registration] = []
    blocks: list[tuple[int, Segments]] = []
    named: dict[str, Segments] = {}
    of_class: Segments = ()
    for number, head in enumerate(lines):
        bare = head.lstrip()
        if not bare or len(head) > 400 or re.match(r"//|/?\*|#(?!\[)", bare):
            continue
        indent = len(head) - len(bare)
        while blocks and blocks[-1][0] >= indent + (bare[0] == "."):
            blocks.pop()
        if not _MAY_REGISTER.search(head) and not head.endswith("("):
            continue
        receiver = re.search(r"(\w+)\.\w+\(", head)
        prefix = blocks[-1][1] if blocks else of_class
        prefix = named.get(receiver[1], prefix) if receiver else prefix
        if re.match(r"collection do", bare) or "on: :collection" in bare:
            prefix = prefix[:-1]
            blocks += [(indent, prefix)] * bare.endswith("do")
        for each in _on_line(lines, number):
            below = "\n".join(lines[number + 1 : number + _WINDOW + 1])
            if bare[0] in "@[" and re.match(r"(?:\s*[@\[].*\n)*[\w ]*\bclass ", below):
                of_class = each.segments
                continue
            found.append(each._replace(segments=prefix + each.segments))
            if each.is_mount:
                prefix += each.segments
                if assigned := _ASSIGNED.search(head.partition("(")[0]):
                    named[assigned[1]] = prefix
                if not re.match(r"\.(?:route|nest|use|mount)", bare) and "Router::" not in head:
                    blocks.append((indent, prefix))
    return tuple(found)
