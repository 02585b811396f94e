"""Questions whose nearest line, or whose lack of one, would be a wrong answer."""

import pytest

import qc
from tests.answers.commits.pasts import Past

FILES = {
    "package.json": '{"name": "port", "dependencies": {"tides": "^1.0.0"}}',
    "package-lock.json": '{"packages": {"node_modules/lodash": {"version": "4.17.21"}}}',
    "README.md": "# Port\n\nIt runs on JRuby, over HTTP/2. Set PORT_TEMP_DIR to move the cache.\n",
    "port/berths.py": (
        "import os\n"
        "MAX_BERTHS = 4\n"
        'CLERK = "PORT_CLERK"\n'
        "class BerthError(Exception): pass\n"
        "def moor_ship(ship):\n"
        '    # It says "the harbour master has gone home for the night" then.\n'
        '    ext = os.environ["PORT_" + "TEMP_DIR"]\n'
        "    os.environ[CLERK] = ext\n"
        "def cast_off(ship): pass  # TODO: mind the tugs\n"
    ),
    "port/env.py": 'patch.delenv("PORT_FLAGS")\nflags = os.environ.get("PORT_FLAGS")\n',
    "port/sides.js": "export const [portSide, starboard] = sides();\n",
    "port/maven/build.py": 'VERSION = "1.4"\n',
    "lib/quay.rb": "module Lifting\nend\nclass Crane\n  include Lifting\nend\n",
    "lib/hoist.rb": "def lift_load!(load)\nend\nlift_load!(1)\n",
    "lib/errors.ex": "defmodule Dock.TideError do\n  defexception [:message]\nend\n",
    "mix.exs": "defmodule Dock.MixProject do\nend\n",
    "lib/dock.ex": (
        "defmodule Dock.Crew do\n"
        "  def unload(ship), do: ship\n"
        "  def unload!(_ship), do: raise Dock.TideError\n"
        "end\n"
    ),
    "port/pool.js": "const MAX_POOL_SIZE = 9;\ngo(SL_IE11);\nexport { Hawser } from 'rope';\n",
    "CONTRIBUTING.md": "# Tests\n\nNote that `npm test` does not run the integration tests.\n",
    "cmd/main.go": (
        "package main\nfunc main() {\n"
        '\tflag.Var(&mode, "protocol", "auto or v1")\n'
        '\tflag.BoolVar(&all, "parallel", false, "at once")\n'
        '\tflag.IntVar(&most, "concurrency", 0, "how many")\n}\n'
    ),
    "port/poll.c": "// TODO: tidy up\nint semaphore;\nint watch(void) { return kqueue(); }\n",
    "port/send.js": (
        "export default async (config) => {\n"
        "  let {\n    withPilot = 'harbour',\n  } = config;\n"
        "  throw new Error('cargo must be a crate or barrel');\n"
        "  throw new Error(`${name} is not allowed past the breakwater`);\n"
        "};\n"
    ),
    "tests/test_berths.py": 'assert why() == "every berth is taken until dawn"\n',
}


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    past = Past(tmp_path_factory.mktemp("port"))
    past.commit(
        "Start", {"setup.cfg": "[aliases]\nrelease = sdist\n", "setup.py": '__build__ = "1"\n'}
    )
    return qc.Compiler(past.commit("Fill in", {**FILES, "setup.py": "\n"}).check_out().root)


@pytest.mark.parametrize(
    "question",
    [
        'where does "every berth is taken until dawn" come from',
        'where does "the harbour master has gone home for the night" come from',
        "where is BerthError handled",
        "is there a TODO about the cache",
        "have we ever talked about dropping jruby",
        "is lodash a dependency",
        "what version of maven do I need",
        "where is PORT_TEMP_DIR used",
        "where is MAX_BERTHS overridden",
        "what includes Lifting",
        "what's the default pool size",
        "is cast_off documented",
        "how do I run the integration tests",
        "who removed the Hawser class",
        "BerthError: no berth. where does this come from",
        "what's the default concurrency",
        "what does port/berths.py pull in",
        "port.BerthError: the quay is locked - where is that raised",
        "when was the last release",
        "was port.ext ever removed",
        "did I mention kqueue races",
        "is there a TODO about the semaphore",
        "what is the default withPilot",
        'where does "ballast must be a crate or sack" come from',
    ],
)
def test_qc_is_unsure(port, question):
    answer = port.ask(question)
    assert answer.status != "converged" and not answer.absent, answer.reason


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("is there a TODO about tugs", '"tugs" is in 1 file'),
        ("did we mention http2 anywhere", "is in 1 file"),
        ('where does "Argo is not allowed past the breakwater" come from', "match"),
        ("who calls lift_load!", "lift_load!: 1 call"),
        ("what's the default for --protocol", "no default that qc can read"),
        ("where is unload! defined", "lib/dock.ex:3"),
        ("who uses Dock.TideError", "1 use in 1 file"),
        ("did we mention IE11", "is in 1 file"),
        ("where is PORT_FLAGS read", "is read at port/env.py:2"),
        ("who sets PORT_CLERK", "PORT_CLERK is set at port/berths.py:8"),
        ("when was __build__ removed", "was removed in"),
    ],
)
def test_qc_answers(port, question, reason):
    answer = port.ask(question)
    assert answer.status == "converged" and reason in answer.reason


def test_a_decision_is_not_absent_if_its_subject_is_there(port):
    assert not port.ask("did we decide to support jruby").absent


def test_a_text_that_only_a_test_has_is_found_if_its_origin_is_not_asked_for(port):
    answer = port.ask('search for "every berth is taken until dawn"')
    assert (answer.status, answer.hits[0].path) == ("converged", "tests/test_berths.py")


def test_a_line_that_defines_two_symbols_is_printed_once(port):
    answer = port.ask("outline of port/sides.js")
    assert len(answer.hits) == 2 and str(answer).count("port/sides.js:1:") == 1


def test_definitions_that_are_shown_get_no_remark(port):
    lines = str(port.ask("where are moor_ship and cast_off defined")).splitlines()
    assert [line.partition(": ")[0] for line in lines] == ["port/berths.py:5", "port/berths.py:9"]


def test_a_commit_has_the_same_digits_in_its_line_and_in_the_reason(port):
    answer = port.ask("who last changed README.md")
    assert f" {str(answer).split()[0]} by " in answer.reason


def test_a_name_with_a_condition_is_no_description_of_that_name(make_tree):
    files = {
        "near.py": 'def approx(value):\n    """Compares numbers, also with numpy."""\n',
        "tests/test_near.py": "from near import approx\n\ndef test_floats():\n    approx(1)\n",
    }
    compiler = qc.Compiler(make_tree(files))
    assert "taken to mean" not in compiler.ask("tests for approx with numpy").reason


def test_neither_a_move_nor_a_clean_up_is_a_removal(tmp_path):
    app = "import os\nclass App:\n    mode = 1\n"
    past = Past(tmp_path).commit("Start", {"app.py": app + "    env = os.environ['A']\n"})
    past.commit("Move", {"app.py": None, "src/app.py": app + "    env = os.environ['A']\n"})
    past.commit("Trim", {"src/app.py": app, "old.py": "# For Perl 5\nshim = 1\n"})
    compiler = qc.Compiler(
        past.commit("Remove dead Perl 5 code", {"old.py": "\n"}).check_out().root
    )
    assert compiler.ask("which commit removed the `env` attribute").commits[0].subject == "Trim"
    assert compiler.ask("who dropped Perl 5 support").status != "converged"


def test_a_commit_that_only_speaks_of_a_feature_neither_adds_nor_removes_it(tmp_path):
    past = Past(tmp_path).commit("Start", {"a.py": "def tideplot(): 1\n", "api.md": "tideplot\n"})
    past.commit("Remove tideplot from the docs", {"api.md": "\n"})
    past.commit("Trim", {"a.py": "swell_gauge = 1\n"})
    past.commit("Add a tutorial for swell gauge", {"guide.md": "The swell gauge\n"})
    compiler = qc.Compiler(past.check_out().root)
    for question in ("when was tideplot removed", "who added the swell gauge"):
        answer = compiler.ask(question)
        assert answer.status != "converged" or answer.commits[0].subject == "Trim", answer.reason
