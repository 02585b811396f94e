"""Asks an operator about a small tree, under either engine."""

from qc.answers.converge.options import Options
from qc.answers.findings import Inquiry
from qc.answers.question.topic import Topic
from qc.answers.relations.sources import Sources
from qc.answers.repository import Repository
from qc.answers.unix.sources import UnixSources
from qc.answers.unix.workspace import Workspace

SURE = 0.8
UNSURE = 0.7


def inquiry(root, action, topic, said="", *, engine="index", allow=None, folder="", **options):
    if engine == "unix":
        workspace = Workspace(root)
        sources = UnixSources(workspace, workspace.run, Options(allow=allow))
    else:
        sources = Sources(Repository(root).index(), allow, folder=folder)
    return Inquiry(sources, action, Topic(topic), tuple(said.split()), **options)


def first_line(finding):
    """Gives the text of a sure finding's first hit."""
    assert finding is not None
    assert finding.confidence >= SURE, finding.reason
    return finding.hits[0].text


def is_silent(finding):
    return finding is None or (finding.confidence < UNSURE and not finding.absent)
