"""Makes varied questions about a tree of Python, from a seeded sample of its names and texts."""

import random
import re
from itertools import zip_longest
from typing import NamedTuple

from bench.inputs import files_under

PEER = "`rg -il WORD`"
_FUNCTION = re.compile(r"^ *def ([a-z]+(?:_[a-z]+)+)\(", re.MULTILINE)
_CLASS = re.compile(r"^class ([A-Z][a-z]+(?:[A-Z][a-z]+)+)", re.MULTILINE)
_CLASS_BODY = re.compile(r"^class (\w+).*\n((?:[ )].*\n|\n)*)", re.MULTILINE)
_METHOD = re.compile(r"^    def ([a-z]\w+)", re.MULTILINE)
_MESSAGE = re.compile(r"""Error\(\s*["']([A-Za-z ]{20,60})""")
_SUMMARY = re.compile(r'\):\n +"""\s*([A-Z][a-z]+(?: [a-z]+){4,9})\.')
NAMES = (
    (_FUNCTION, "where is {} defined"),
    (_FUNCTION, "who calls {}"),
    (_CLASS, "where is the class {} defined"),
)
MESSAGES = ((_MESSAGE, 'find the "{}" error message'),)
CONCEPTS = ((_SUMMARY, "where do we {}"),)


class Question(NamedTuple):
    """Holds a question, and the one word that a person would give to `rg` instead."""

    text: str
    word: str


class Cycle(list):
    """A list that any round's number can index."""

    def __getitem__(self, number):
        return super().__getitem__(number % len(self))


def questions_about(tree, of_each_kind, kinds=(*NAMES, *MESSAGES, *CONCEPTS)):
    """Takes the kinds in turn. A name is drawn as often as it is defined, outside tests."""
    paths = (
        path for path in files_under(tree, "*.py") if "test" not in str(path.relative_to(tree))
    )
    texts = [path.read_text(errors="replace") for path in paths]
    chance, columns = random.Random(0), []
    for pattern, form in kinds:
        found = [match.strip() for text in texts for match in pattern.findall(text)]
        drawn = chance.choices(found, k=of_each_kind) if found else []
        drawn = [it.lower() for it in drawn] if pattern is _SUMMARY else drawn
        columns.append([Question(form.format(it), max(it.split(), key=len)) for it in drawn])
    rows = zip_longest(*columns)
    return Cycle(question for row in rows for question in row if question)


def callers_of_members(tree, count):
    """Asks for the callers of methods by their owners, drawn evenly from those outside tests."""
    members = []
    for path in files_under(tree, "*.py"):
        if "test" not in str(path.relative_to(tree)):
            for owner, body in _CLASS_BODY.findall(path.read_text(errors="replace")):
                members += [(owner, name) for name in _METHOD.findall(body)]
    drawn = random.Random(0).choices(members, k=count)
    return Cycle(Question(f"who calls {owner}.{name}", name) for owner, name in drawn)


def ask_each(ask, questions):
    """Asks every question once, untimed, and checks that nearly all of them find something."""
    found = sum(bool(ask(number)) for number in range(len(questions)))
    assert found >= 0.8 * len(questions), "the questions do not suit this tree"


def asking_warm(resident, folder, questions):
    """Makes the contender that asks a server which has answered every question once."""

    def ask(number):
        return resident("ask", questions[number].text, "--repo", folder)

    resident.start("ask", questions[0].text, "--repo", folder)
    ask_each(ask, questions)
    return ask
