"""Finds where an environment variable or a command-line flag is read, set or declared."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from qc.answers.citations import cited, nowhere, search_command
from qc.answers.deadline import check_deadline
from qc.answers.findings import Finding, Inquiry
from qc.answers.question.names import fold
from qc.answers.relations.lines import lines_of
from qc.answers.relations.records import Found, Site
from qc.answers.relations.sources import SourceFile
from qc.answers.values.candidates import lines_with_name, lines_with_words, weight_at, weight_of
from qc.answers.values.flags import flag_at
from qc.answers.values.settings import is_data
from qc.answers.values.surroundings import is_comment, is_in_prose, is_in_tests, site_at, text_from
from qc.answers.values.wanted import parts_of, terms_in, words_of
from qc.base.display import counted
from qc.base.english.lexicon import word_set

READ, SET, DECLARED, NAMED = "read", "set", "declared", "named"

_SETTING = word_set("set sets setting exported export assigned written configured defined define")
_FRAMING = word_set("command subcommand cli line argument arg switch parameter")
_READER = r"(?i:env|config|settings?|conf|cfg|vars|secrets|getProperty)"
# The first that matches a line gives its role and weight. NAME stands for the variable.
_IN_CODE = (
    (SET, 1.0, r"""(?i:set_?env|put_?env|set_var|\.env|setdefault)\(\s*["']NAME["'],"""),
    (SET, 1.0, rf"""{_READER}\w*(?:\.|\[["'])NAME(?:["']\])? *(?:\|\||\?\?)?=(?!=)|["'`]NAME="""),
    (NAMED, 0.1, r"\bdelete .*NAME|(?i:unsetenv|delenv|remove_var).*NAME"),
    (READ, 0.6, r"\bNAME: .*env\.NAME\b"),  # handed on to another process
    (READ, 1.0, rf"""{_READER}[\w.:<>!?]*(?:\.|[(\[]\s*(?:[\w.&]+, *)?["':])NAME\b"""),
    (READ, 1.0, r"""(?i:env\w*) *[=:] *\[?["']NAME\b|\bNAME\b.*\} = .*env|["']NAME["'] in .*env"""),
    (READ, 0.8, r"""\bvar(?:_os)?\("NAME"|\$\{NAME[:}]|\bNAME: *(?:z|v|t|Joi|Type|Schema)\."""),
    (DECLARED, 0.7, r"""\w *(?:: *[^=]+)?=\s*["']NAME["']"""),
    (READ, 0.5, r"""\w\((?:.*, *)?["']NAME["']"""),
    (SET, 0.5, r"""(?:^|[{,])\s*["']?NAME["']? *(?:: |=>|=(?!=))(?!string|number)"""),
    (NAMED, 0.3, r"""["']NAME["']"""),
)
_IN_DATA = (
    (READ, 0.8, r"\$\{NAME:?[-=?]|(?<!NAME: )(?<!NAME=)\$[{(]?NAME\b"),
    (SET, 1.0, r"""(?:^|[\s"'{-])NAME["']? *[:?]?[=:]|\bENV NAME\b|name: NAME\b"""),
)
_MOST_LINES = 300
_MOST_SITES = 12
_ABSENT = 0.95
# Any constant may be assigned or be named in a message, as a variable is.
_PERHAPS_A_CONSTANT = 0.6


def _role(file: SourceFile, line: int, name: str) -> tuple[str, float]:
    if file.is_prose or is_comment(file.line(line)):
        return NAMED, 0.05
    text = text_from(file, line, 1)
    if text.lstrip()[:1] in "\"'" and file.line(line - 1).endswith(b"("):
        text = text_from(file, line - 1, 2)
    text = re.sub(rf"\b{re.escape(name)}\b", "NAME", text)
    shapes = _IN_DATA if is_data(file) else _IN_CODE
    return next(((role, it) for role, it, shape in shapes if re.search(shape, text)), (NAMED, 0.1))


def _is_from_environment(file: SourceFile, line: int, name: str) -> bool:
    """Tells a variable's name from any other word in capitals."""
    role, weight = _role(file, line, name)
    return (role == READ and weight > 0.5) or (role == DECLARED and "_" in name)


def _rated(file: SourceFile, line: int, name: str, role: str, weight: float) -> Site:
    return Site(file, line, name, role, None, weight * weight_at(file, line))


def _reads_through(inquiry: Inquiry, declared: Site) -> Iterator[Site]:
    """Finds where the constant that holds a variable's name is given to the environment."""
    found = re.search(r"(\w+) *(?:: *[^=]+| string)? *=", declared.text)
    for use in (
        lines_of(inquiry.sources, found[1], inquiry.scope).sites[: _MOST_SITES * 4] if found else ()
    ):
        if call := re.search(rf"(?i:(\w*)(?:env|var))[\w.]*[(\[][\w.:&]*{use.name}\b", use.text):
            is_set = "set" in call[1].lower() or re.match(r"\] *=[^=]", use.text[call.end() :])
            role = SET if is_set else READ
            yield _rated(use.file, use.line, use.name, role, 1.0)._replace(note=f"as {use.name}")


def _variable_sites(inquiry: Inquiry, found: Found, name: str) -> list[Site]:
    lines = sorted(found.sites, key=lambda it: -weight_of(it.file))[:_MOST_LINES]
    sites = [_rated(it.file, it.line, name, *_role(it.file, it.line, name)) for it in lines]
    declared = [it for it in sites if it.role == DECLARED][:2]
    return sites + [read for it in declared for read in _reads_through(inquiry, it)]


def _composed(inquiry: Inquiry, name: str) -> list[Site]:
    """Finds a variable that is read without its prefix, where that prefix is spelled elsewhere."""
    prefix, _, rest = name.partition("_")
    if not (rest and lines_of(inquiry.sources, f'"{prefix}_"').sites):
        return []
    sites = _variable_sites(inquiry, lines_of(inquiry.sources, rest, inquiry.scope), rest)
    return [it._replace(note=f"with the prefix {prefix}_") for it in sites if it.role == READ]


def _flag_sites(inquiry: Inquiry, typed: str) -> list[Site]:
    name, sites = typed.lstrip("-"), []
    spelled = re.compile(rf"""["'\s|]{re.escape(typed)}["'=)|]|^\s*(?:Name: +)?"{name}",?$""")
    for file, line in islice(lines_with_name(inquiry, name), _MOST_LINES):
        text = text_from(file, line, 1)
        if fold(name) not in fold(text) or is_comment(file.line(line)):
            continue
        if (flag := flag_at(file, line)) and fold(name) in map(fold, flag.names):
            sites.append(_rated(file, line, name, DECLARED, 1.0))
        elif spelled.search(text):
            above = text_from(file, line - 1, 1)
            is_tested = re.search(r"==|\bcase\b|includes|=>|has_?[fF]lag|\)$", text)
            is_declared = re.search(r"long|Flag\{", above) and typed not in text
            role = DECLARED if is_declared else READ if is_tested and typed in text else NAMED
            sites.append(_rated(file, line, name, role, {DECLARED: 0.9, READ: 0.5}.get(role, 0.1)))
    return sites


def _name_in(inquiry: Inquiry) -> tuple[str, str]:
    """Gives the variable or flag that the topic names or describes, and the words beside it."""
    text = inquiry.topic.text
    tokens = re.findall(r"(?<![\w-])--?\w[\w-]*|\w+(?:-\w+)*", text.replace("process.env.", ""))
    is_flag = not {"flag", "option", "switch"}.isdisjoint((*inquiry.said, *tokens))
    named = [it for it in tokens if it[0] == "-" or "_" in it] or [
        it for it in tokens if it.isupper()
    ]
    if len(named) == 1 and (not named[0].isalpha() or not words_of(text.replace(named[0], ""))):
        return named[0], text.replace("process.env.", "").replace(named[0], " ")
    if len(named) > 1 or not (words := words_of(text)):
        return "", ""
    if is_flag:
        return "--" + "-".join(it.text for it in words), ""
    names = {
        name: None
        for file, line, _ in lines_with_words(inquiry, words)
        for name in re.findall(r"\b[A-Z][A-Z\d_]{2,}\b", text_from(file, line, 1))
        if all(terms_in(name) & (it.terms | it.alike) for it in words)
        if not is_in_tests(file, line) and _is_from_environment(file, line, name)
    }
    exact = [it for it in names if len(parts_of(it)) == len(words)] or list(names)
    return (exact[0] if len(exact) == 1 else ""), ""


def _absence(inquiry: Inquiry, name: str) -> Finding | None:
    """Claims that a name is nowhere, unless a library could make it from a prefix and a field."""
    sources, bare = inquiry.sources, name.lstrip("-")
    if not name.isupper() and name not in inquiry.topic.text:
        return None
    found = lines_of(sources, name, inquiry.scope)
    prefix, _, rest = bare.partition("_")
    has_prefix = rest and any(
        re.search(r"(?i)prefix|env", it.text)
        for text in (f"{prefix}_", prefix, prefix.lower())
        for it in lines_of(sources, f'"{text}"').sites + lines_of(sources, f"'{text}'").sites
    )
    spellings = (bare.replace("-", "_"), bare.removeprefix("no-").replace("-", "_"))
    lines = (it for each in spellings for it in lines_with_name(inquiry, each))
    if found.sites or has_prefix or any(lines):
        return None
    return nowhere(inquiry, found, _ABSENT, f"has {name}")


def _sites(inquiry: Inquiry, name: str) -> list[Site]:
    if name.startswith("-"):
        return _flag_sites(inquiry, name)
    for spelling in dict.fromkeys((name.upper() if name.islower() else name, name)):
        check_deadline(inquiry)
        sites = _variable_sites(
            inquiry, lines_of(inquiry.sources, spelling, inquiry.scope), spelling
        )
        if not any(it.role == READ and it.weight > 0.1 for it in sites):
            sites += _composed(inquiry, spelling)
        if sites:
            return sites
    return []


def _best_first(sites: list[Site], asked: str) -> list[Site]:
    """Puts first the lines that do what was asked, and keeps mere mentions only if all are."""
    # What sets a variable lies in files that weigh far less than the code that reads it.
    boost = 40 if asked == SET else 4

    def weight(site: Site) -> float:
        is_asked = site.role == asked and not is_in_tests(site.file, site.line)
        return site.weight * (boost if is_asked else 1)

    sites = sorted(sites, key=weight, reverse=True)
    acting = (it for it in sites if it.role != NAMED and not is_in_prose(it.file, it.line))
    sites = list(islice(acting, _MOST_SITES)) or sites[:_MOST_SITES]
    return [it for it in sites if it.weight >= 0.2 * sites[0].weight]


def find_variable(inquiry: Inquiry) -> Finding | None:
    name, rest = _name_in(inquiry)
    if not name.strip("-_"):
        return None
    if not (sites := _sites(inquiry, name)):
        return _absence(inquiry, name)
    asked = DECLARED if name[0] == "-" else SET if _SETTING.intersection(inquiry.said) else READ
    words = [it for it in words_of(rest) if it.text not in _FRAMING]
    placed = [it for it in sites if all(terms_in(it.path) & word.terms for word in words)]
    sites = _best_first(placed or sites, asked)
    best, others = sites[0], sum(it.role == sites[0].role for it in sites) - 1
    confidence = 0.5 if best.role == NAMED or not placed else 0.97 if best.role == asked else 0.88
    confidence *= 0.9 if is_in_tests(best.file, best.line) else 1
    if "defined" in inquiry.said and asked == SET and _role(best.file, best.line, name)[1] <= 0.5:
        confidence = min(confidence, _PERHAPS_A_CONSTANT)
    reason = f"{name} is {'only ' * (best.role == NAMED)}{best.role} at {best}"
    reason += f", and on {counted(others, 'more line')}" if others else ""
    if asked == SET and best.role != SET:
        reason += "; qc saw no line outside the tests that sets it"
    sites = [site_at(it.file, it.line, it.name, it.weight, it.note) for it in sites]
    return cited(inquiry, sites, confidence, reason, search_command([best.name]))
