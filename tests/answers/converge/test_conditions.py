"""Asks whole questions, since the split decides where a condition's words end up."""

import pytest

import qc
from qc.answers.project import find_in_project
from qc.answers.records import OUT_OF_TIME
from qc.answers.values import find_value
from tests.answers.commits.pasts import Past
from tests.answers.inquiries import inquiry

API = 'import os\nMAX_ITEMS = 50\nDB = os.environ["DATABASE_URL"]\n@app.get("/api/x")\ndef x(): 1\n'

ERRORS = "class GateError(Exception):\n    pass\n"
GATE = """\
from errors import GateError
class BaseGate:
    def shut_gate(self):
        raise GateError()
class FrontGate(BaseGate):
    def open_gate(self):
        self.shut_gate()
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    past = Past(tmp_path_factory.mktemp("shop"))
    files = {
        "api.py": API,
        "notes/ops.md": "We deploy with docker.\n",
        "pyproject.toml": '[project]\nname = "shop"\nversion = "1.2"\ndependencies = ["flask>=2"]',
        "errors.py": ERRORS,
        "gate.py": GATE,
        "main.py": "import gate\n\ngate.FrontGate().open_gate()\n",
        ".github/workflows/ci.yml": "jobs:\n  a:\n    steps:\n      - run: pytest\n",
    }
    return past.commit("Start", files).check_out().root


def test_a_question_is_answered_only_without_its_condition(shop):
    compiler = qc.Compiler(shop)
    pairs = [
        ("who changed api.py", "who changed api.py yesterday"),
        ("who changed api.py", "who else changed api.py"),
        ("who changed api.py", "who changed api.py the most"),
        ("who changed api.py", "who has never changed api.py"),
        ("who changed api.py", "how many commits changed api.py"),
        ("when was MAX_ITEMS changed", "when was MAX_ITEMS changed to 7"),
        ("what is the value of MAX_ITEMS", "what was the old value of MAX_ITEMS"),
        ("where is DATABASE_URL read", "where is DATABASE_URL not read"),
        ("which flask version do we use", "which flask version did we use before"),
        ("which flask version do we use", "which flask version is installed"),
        ("what version is this project", "what's the next version"),
        ("which workflow runs pytest", "which workflow does not run pytest"),
        ("which notes mention docker", "which notes don't mention docker"),
        ("which notes mention docker", "which notes mention docker but not kafka"),
        ("I don't remember, where did I mention docker?", "where did I mention docker last week"),
        ("did I mention docker", "did I mention docker on slack"),
        ("did I mention docker", "where did Bob mention docker"),
        ("did I mention redis", "did I ever mention redis in a commit message"),
        ("do we use redis", "did we ever use redis"),
        ("what imports gate.py", "what does gate.py import"),
        ("which modules import gate.py", "which modules does gate.py import"),
        ("which class inherits from FrontGate", "which class does FrontGate inherit from"),
        ("what extends FrontGate", "FrontGate extends what"),
        ("what is gate.py imported by", "what is imported by gate.py"),
        ("importers of gate.py", "list imports of gate.py"),
        ("who imports gate.py", "show the imports in gate.py"),
        ("when was api.py removed", "what was removed from api.py"),
        ("subclasses of FrontGate", "base classes of FrontGate"),
        ("what uses FrontGate", "what mixins does FrontGate use"),
        ("what does shut_gate call", "which options does shut_gate take"),
        ("where is GateError defined", "where is GateError raised"),
        ("where is GateError located", "where is GateError caught"),
        ("where is MAX_ITEMS set", "where is MAX_ITEMS thrown"),
        ("where in the code is GateError defined", "where in the code is GateError raised?"),
        ("who uses GateError", "who catches GateError"),
        ("dependents of FrontGate", "dependencies of FrontGate"),
        ("direct callers of shut_gate", "indirect callers of shut_gate"),
        ("which flask version is required", "which flask version was dropped"),
        ("which methods does FrontGate have", "which decorators does FrontGate have"),
        ("methods of FrontGate", "private methods of FrontGate"),
        ("all methods of FrontGate", "public methods of FrontGate"),
        ("callers of shut_gate in the repo", "callers of shut_gate in the tutorial"),
        ("who calls shut_gate in this project", "who calls shut_gate in the example project"),
        ("which classes extend BaseGate", "which classes in v2 extend BaseGate"),
        ("who last touched api.py", "who last touched api.py apart from Ann"),
        ("subclasses of FrontGate", "extensions of FrontGate"),
        ("what dependencies do we use", "what package manager do we use"),
        ("members of FrontGate", "private constants of FrontGate"),
        ("did we discuss docker", "did we discuss removing docker"),
        ("is FrontGate subclassed", "is FrontGate subclassed in the docs"),
        ("subclasses of BaseGate", "abstract subclasses of BaseGate"),
        ("who calls shut_gate", "who calls shut_gate instead of open_gate"),
        ("what is the value of MAX_ITEMS", "what are the allowed values of MAX_ITEMS"),
        ("who added api.py", "who added logging to api.py"),
        ("who made the last change to api.py", "who reviewed the last change to api.py"),
        ("newest commit that touches api.py", "oldest commit that touches api.py"),
    ]

    def is_answered(question):
        answer = compiler.ask(question)
        return answer.status == "converged" or answer.absent

    assert [plain for plain, _ in pairs if not is_answered(plain)] == []
    assert [narrowed for _, narrowed in pairs if is_answered(narrowed)] == []


@pytest.mark.parametrize(
    ("find", "action", "topic"),
    [
        (find_value, "value", "MAX_ITEMS"),
        (find_value, "value", "max items"),
        (find_value, "variable", "DATABASE_URL"),
        (find_value, "route", "/api/x"),
        (find_in_project, "version", "flask"),
        (find_in_project, "ci", "pytest"),
    ],
)
def test_an_operator_gives_up_at_its_deadline(shop, find, action, topic):
    asked = inquiry(shop, action, topic)
    late = find(asked._replace(deadline=0.0))
    assert (late.reason, late.confidence, late.absent) == (OUT_OF_TIME, 0.0, False)
    assert find(asked).confidence > 0.8


def test_a_plain_name_keeps_the_hits_that_ignore_its_condition(make_tree):
    files = {
        "tea.py": "def brew(leaf):\n    return leaf\n",
        "pot.py": "from tea import brew\n\nbrew(1)\n",
        "keys.py": "def call_with_null_key(key):\n    return key  # Who calls with a null key?\n",
    }
    answer = qc.ask("who calls brew with a null key", make_tree(files))
    assert answer.status == "deferred" and "with a null key" in answer.reason
    assert [(hit.path, hit.line) for hit in answer.hits] == [("pot.py", 3)]
