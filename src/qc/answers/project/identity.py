"""Answers what a project is, and under which licence."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.answers.findings import Finding
from qc.answers.project.manifests import DESCRIPTION, LICENCE, Fact
from qc.answers.project.packages import Project
from qc.base.english.lexicon import word_set

README = re.compile(r"(?i)readme(?:\.(?:md|markdown|rst|txt|adoc|rdoc|org))?")
_LICENCE_FILE = re.compile(
    r"(?i)(?:(?:mit-|un)?licen[sc]e|copying)(?:[-_.](?!go$|py$|[jt]s$|rs$)[\w.-]+)?"
)
_WHOLE = word_set(
    "app application tool library lib package crate gem program service purpose folder"
)
_LICENSING = word_set(
    "licence license licensed licenced licensing open source open-source file terms mit apache gpl "
    "agpl bsd"
)
# Each licence by words that only its own text has.
_LICENCES = {
    "AGPL": r"GNU AFFERO GENERAL PUBLIC",
    "LGPL": r"GNU (?:LESSER|LIBRARY) GENERAL PUBLIC",
    "GPL": r"GNU GENERAL PUBLIC",
    "Apache-2.0": r"Apache License,? Version 2",
    "MPL-2.0": r"Mozilla Public License",
    "Unlicense": r"free and unencumbered software",
    "MIT": r"Permission is hereby granted, free of charge",
    "ISC": r"Permission to use, copy, modify, and(?:/or)? distribute",
    "BSD-3-Clause": r"Redistribution and use in source.*Neither the name",
    "BSD-2-Clause": r"Redistribution and use in source",
}
_DECORATION = re.compile(
    r"\[?!\[[^][]*\][(\[][^)\]]*[)\]](?:\][(\[][^)\]]*[)\]])?|<[^<>]*>|[*`]|^> ?"
)
_LINK = re.compile(r"\[([^][]*)\][(\[][^)\]]*[)\]]")
_LEAST_WORDS = 5
_OPENING_LINES, _LONGEST_LINE = 80, 1000


def _opening(path: str, text: str) -> Iterator[Fact]:
    """Yields the first sentence of a README that is no title, badge, notice or row of links."""
    lines, is_code = [it[:_LONGEST_LINE] for it in text.split("\n")[:_OPENING_LINES]], False
    for number, line in enumerate(lines):
        is_code ^= line.startswith("```")
        unlinked = _LINK.sub("", _DECORATION.sub("", line))
        is_prose = re.match(r"\s*[\w\[\"]", _DECORATION.sub("", line)) and not re.search(
            r"^\[.*\]:|\w=\"|^\s*:", line
        )
        if is_prose and not is_code and len(unlinked.split()) >= _LEAST_WORDS:
            paragraph = "\n".join(lines[number:]).partition("\n\n")[0]
            plain = " ".join(
                _LINK.sub(r"\1", _DECORATION.sub("", it)) for it in paragraph.split("\n")
            )
            yield Fact(path, number + 1, re.split(r"(?<=\w\w)\.(?:\s|$)", plain)[0])
            return


def _fields(project: Project, folder: str, field: str) -> list[Fact]:
    return [it.fields[field] for it in project.manifests(folder) if field in it.fields]


def find_about(project: Project) -> Finding | None:
    meant = project.meant()
    if project.unexplained(meant.words, _WHOLE):
        return None
    # "This project" is the whole of it, wherever the asker stands.
    is_whole = not meant.is_named and project.said & {"project", "repo", "repository", "codebase"}
    folders = ["" if is_whole and not any(project.inquiry.scope) else meant.folder]
    if not meant.is_named:
        folders += ["", *(it for it in project.folders() if project.is_own_name(it))]
    for folder in folders:
        readmes = project.matching(README, folder)[:1]
        facts = [fact for it in readmes for fact in _opening(it, project.text(it))]
        if facts := facts + _fields(project, folder, DESCRIPTION):
            return project.finding(facts, 0.95)
    return None


def _licence_in(path: str, text: str) -> Fact:
    """Names the licence that a file opens with, or else quotes its first line."""
    flat = " ".join(text[:4000].split())
    starts = {
        name: it.start() for name, words in _LICENCES.items() if (it := re.search(words, flat))
    }
    line, first = next((it for it in enumerate(text.split("\n"), 1) if it[1].strip()), (1, ""))
    name = min(starts, key=starts.__getitem__, default="")
    if name.endswith("GPL") and (version := re.search(r"Version (\d(?:\.\d)?)", flat)):
        name += f"-{version[1]}"
    return Fact(path, line, name if name and starts.get(name, 0) < 600 else first.strip("# "))


def find_licence(project: Project) -> Finding | None:
    meant = project.meant()
    if project.unexplained(meant.words, _WHOLE | _LICENSING):
        return None
    for folder in project.around(meant.folder):
        texts = [
            _licence_in(it, project.text(it)) for it in project.matching(_LICENCE_FILE, folder)
        ]
        declared = _fields(project, folder, LICENCE)
        # With several texts, only the manifest says how they combine.
        if facts := (texts + declared if len(texts) == 1 else declared + texts):
            others = [it for it in facts[1:] if it.text.lower()[:3] not in facts[0].text.lower()]
            remark = "".join(
                f"; {project.stated(it)}" for it in others if it.text in _LICENCES or it in declared
            )
            return project.finding(facts, 0.97, remark)
    return None
