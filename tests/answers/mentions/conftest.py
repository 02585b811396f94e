import pytest

from qc.answers.converge.options import Options
from qc.answers.findings import Inquiry
from qc.answers.mentions import find_mentions
from qc.answers.question.topic import Topic
from qc.answers.relations.sources import Sources
from qc.answers.repository import Repository
from qc.answers.unix.sources import UnixSources
from qc.answers.unix.workspace import Workspace


@pytest.fixture
def asker(make_tree):
    """Writes a tree, and returns a function that asks an operator about a topic in it."""

    def make(files, engine="index", allow=None, operator=find_mentions):
        root = make_tree(files)
        index, workspace = Repository(root).index(), Workspace(root)

        def ask(text, said="", is_quoted=False, **options):
            sources = Sources(index, allow)
            if engine == "unix":
                sources = UnixSources(workspace, workspace.run, Options(allow=allow))
            topic = Topic(text, is_quoted=is_quoted)
            return operator(Inquiry(sources, "mentions", topic, tuple(said.split()), **options))

        ask.root = root
        return ask

    return make
