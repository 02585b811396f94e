"""The release's settings, and the effect of each of its environment variables."""

import json
import sys
from importlib.util import find_spec

import pytest

from tests.release.sandbox import ANSWER_FILE, FIFTH_SESSION, LOOKUP, claude_log, write

DEFAULTS = {"threshold": 0.7, "hook": "context", "record": True, "exclude": []}
# A name, a value as it is typed, and that value in JSON.
CHOICES = [
    ("threshold", "0", 0),
    ("threshold", "1", 1),
    ("hook", "context", "context"),
    ("hook", "answer", "answer"),
    ("record", "on", True),
    ("record", "off", False),
    ("exclude", "/made-up/client", ["/made-up/client"]),
]
# As `qc config` wrote it, below a comment of the user's.
SETTINGS_FILE = """\
# Mine
threshold = 0.9
hook = answer
record = off
exclude = /made-up/client
exclude = /made-up/two words
"""


def test_defaults(sandbox):
    assert sandbox.json("config").items() >= DEFAULTS.items()


def test_each_choice_is_taken_and_unset_restores_the_default(sandbox):
    for name, text, value in CHOICES:
        assert sandbox.json("config", name, text)[name] == value
    for name, default in DEFAULTS.items():
        assert sandbox.json("config", "--unset", name)[name] == default


def test_a_bad_value_is_an_error(sandbox):
    assert sandbox.run("config", "threshold", "2").returncode == 2


def test_the_release_s_settings_file_is_read_whole(sandbox):
    write(sandbox.homes["QC_HOME"] / "settings", SETTINGS_FILE)
    folders = ["/made-up/client", "/made-up/two words"]
    expected = {"threshold": 0.9, "hook": "answer", "record": False, "exclude": folders}
    assert sandbox.json("config").items() >= expected.items()


def test_qc_home_holds_the_data_and_has_a_default(sandbox):
    usual = "Library/Application Support/qc" if sys.platform == "darwin" else ".local/share/qc"
    write(sandbox.homes["QC_HOME"] / "settings", "threshold = 0.1\n")
    write(sandbox.homes["HOME"] / usual / "settings", "threshold = 0.2\n")
    assert sandbox.json("config")["threshold"] == 0.1
    assert sandbox.json("config", QC_HOME=None)["threshold"] == 0.2


def test_the_agents_variables_say_where_logs_are(sandbox):
    write(sandbox.homes["CLAUDE_CONFIG_DIR"] / "projects/repo/a.jsonl", claude_log(sandbox.repo))
    mined = sandbox.json("mine")
    assert mined["pairs"] == len(FIFTH_SESSION)
    assert str(sandbox.homes["CODEX_HOME"] / "sessions") in mined["searched"]


@pytest.mark.parametrize(("value", "name"), [(None, "native"), ("python", "python")])
def test_qc_backend_chooses_the_back_end(sandbox, value, name):
    assert sandbox.json("status", QC_BACKEND=value)["backend"]["name"] == name


def test_qc_simd_turns_vector_instructions_off(sandbox):
    assert sandbox.json("status", QC_SIMD="scalar")["backend"]["instruction_set"] == "scalar"


def test_qc_disable_turns_the_hook_off(sandbox):
    sandbox.succeed("index")
    assert sandbox.hook("first", QC_DISABLE="1") is None
    assert ANSWER_FILE in str(sandbox.hook("second"))


def test_a_fallback_gets_the_intent_and_qc_disable(sandbox):
    command = "sh -c 'echo disable=$QC_DISABLE; cat'"
    reply = sandbox.json("ask", "rewrite it all in Rust", "--fallback", command)["fallback"]
    assert reply.startswith("disable=1\n")
    assert "rewrite it all in Rust" in reply


def test_qc_embed_model_says_where_the_model_is(sandbox):
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        pytest.skip("the embed extra is absent")
    sandbox.succeed("mine", write(sandbox.folder / "fifth.jsonl", claude_log(sandbox.repo)))
    folder = sandbox.folder / "empty-model"
    rows = sandbox.json("eval", "trace", LOOKUP, "--embed", QC_EMBED_MODEL=folder)["routers"]
    (row,) = (row for row in rows if row["name"] == "nearest-embedding")
    assert str(folder) in str(row)


def test_qc_claude_policy_dir_says_where_managed_rules_are(sandbox):
    rules = {"permissions": {"deny": [f"Read(/{sandbox.repo / ANSWER_FILE})"]}}
    policy = write(sandbox.folder / "policy/managed-settings.json", json.dumps(rules)).parent
    sandbox.succeed("index")
    assert ANSWER_FILE not in str(sandbox.hook("first", QC_CLAUDE_POLICY_DIR=policy))
    assert ANSWER_FILE in str(sandbox.hook("second"))
