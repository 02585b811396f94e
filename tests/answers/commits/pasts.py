"""Writes small histories with real git, and asks about them."""

import re
import subprocess
from functools import lru_cache

from qc.answers.commits import find_commits
from qc.answers.findings import Inquiry
from qc.answers.question.names import read_name
from qc.answers.question.topic import Topic
from qc.answers.relations.sources import Sources
from qc.answers.repository import Repository
from tests.gits import GIT

SURE = 0.8

_repository = lru_cache(maxsize=1)(Repository)


def topic_of(text):
    """Reads "a text" in quotation marks, a path, a name or plain words."""
    if text.startswith('"'):
        return Topic(text[1:-1], is_quoted=True)
    if re.search(r"/|\.(py|md|rb|txt|env)$", text):
        return Topic(text, path=text)
    return Topic(text, tuple(filter(None, [read_name(text)])))


class Past:
    """A repository. Each commit is a day after the last, and is known by its subject."""

    def __init__(self, root):
        self.root, self._stream, self._marks = root.resolve(), [], {}
        self.root.mkdir(exist_ok=True)

    def git(self, *arguments, stdin=None):
        identity = ("-c", "user.name=Ada", "-c", "user.email=ada@example.invalid")
        command = [*GIT, *identity, "-C", self.root, *arguments]
        return subprocess.run(command, input=stdin, check=True, capture_output=True).stdout.decode()

    def commit(self, message, files, *, parents=(), author="Ada", branch="main"):
        """A file whose text is None is deleted. `parents` are subjects; by default, the last."""

        def data(text):
            return f"data {len(text.encode())}\n{text}\n"

        mark = len(self._stream) + 1
        who = f"{author} <{author.lower()}@example.invalid> {1_700_000_000 + mark * 86_400} +0000"
        text = f"commit refs/heads/{branch}\nmark :{mark}\ncommitter {who}\n{data(message)}"
        for word, parent in zip(("from", "merge"), parents, strict=False):
            text += f"{word} :{self._marks[parent]}\n"
        for path, content in files.items():
            text += f"D {path}\n" if content is None else f"M 644 inline {path}\n{data(content)}"
        self._marks[message] = mark
        self._stream.append(text)
        return self

    def check_out(self):
        self.git("init", "-q", "-b", "main")
        self.git("fast-import", "--quiet", stdin="".join(self._stream).encode())
        self.git("reset", "-q", "--hard")
        return self

    def clone(self, folder, *options):
        for setting in ("allowFilter", "allowAnySHA1InWant"):
            self.git("config", f"uploadpack.{setting}", "true")
        self.git("clone", "-q", *options, f"file://{self.root}", folder)
        return Past(folder)

    def inquiry(self, action, topic="", said="", *, folder="", allow=None, **options):
        topic = topic_of(topic) if isinstance(topic, str) else topic
        sources = Sources(_repository(self.root / folder).index(), allow)
        return Inquiry(sources, action, topic, tuple(said.split()), **options)

    def ask(self, *arguments, **options):
        (finding,) = find_commits([self.inquiry(*arguments, **options)])
        return finding


def subject(finding):
    """Gives the first commit of a finding that is sure."""
    assert finding and finding.confidence > SURE and finding.hits and not finding.absent, finding
    return finding.commits[0].subject


def is_unsure(finding, why=""):
    return finding.confidence < 0.5 and not finding.absent and why in finding.reason
