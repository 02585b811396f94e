import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

import qc
from qc.agents.envelopes import human_text
from qc.index.folders import BuildLock, index_folder
from tests.logs import ClaudeLog

TASK = "rewrite the invoice rendering; $(touch pwned) `touch pwned`"
# Reports what it was given, and what the hook says to a lookup from inside it.
STAND_IN = """
import json, os, subprocess, sys
event = json.dumps({"prompt": "where is RetryPolicy defined?"})
hook = subprocess.check_output([sys.argv[1], "hook"], input=event, text=True)
print(json.dumps([sys.argv[2:], sys.stdin.read(), os.getcwd(), hook]))
"""


def python(script, *arguments):
    return shlex.join([sys.executable, "-c", script, *arguments])


def test_a_program_gets_the_miss_without_a_shell_and_cannot_reach_the_hook(shop, run_qc):
    command = python(STAND_IN, str(Path(sys.executable).with_name("qc"))) + " $HOME '*' ; x"
    done = run_qc("ask", TASK, "--repo", shop, "--fallback", command, "--json")
    answer = json.loads(done.stdout)
    arguments, text, folder, hook = json.loads(answer["fallback"])
    assert (done.returncode, answer["status"]) == (0, "deferred")
    assert (arguments, folder, hook) == (["$HOME", "*", ";", "x"], str(shop), "")
    assert text.endswith(f"\n{TASK}\n")
    assert f"operation: {answer['op']}\n" in text
    assert "\nshop/invoice.py (2 lines): render_invoice 1-2\n" in text
    assert not (shop / "pwned").exists()


def test_the_reason_tells_a_model_nothing_of_a_denied_file(make_tree):
    vault = "def open_vault(): pass\nclass Strongbox:\n  def unlock(self): return ring_up\n"
    files = {
        ".claude/settings.json": json.dumps({"permissions": {"deny": ["Read(private/**)"]}}),
        "private/vault.py": vault,
        "till.py": "class Till: pass\ndef ring_up(): pass\n",
    }
    answer = qc.ask("who calls ring_up", make_tree(files), fallback=lambda text: text)
    hidden = re.compile("private/|Strongbox")
    assert hidden.search(answer.reason) and not hidden.search(answer.fallback)


def test_the_reply_is_printed_as_text(shop, run_qc):
    done = run_qc("ask", TASK, "--fallback", python(r"print('one\ntwo\x1b[2J')"), cwd=shop)
    assert done.stdout == "one\ntwo\\x1b[2J\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [("no-such-model -p", "no program"), ("a 'b", "quotation"), (" ", "empty"),
     (python("print('log in first'); exit(3)"), "exited with 3\nlog in first")],
)  # fmt: skip
def test_a_failure_names_its_cause(shop, run_qc, command, message):
    done = run_qc("ask", TASK, "--fallback", command, cwd=shop)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_callable_is_called_on_a_miss_alone_and_its_session_is_not_mined(shop, tmp_path):
    asked = []

    def model(text):
        asked.append(text)
        return "done"

    assert qc.ask("where is RetryPolicy defined?", shop, fallback=model).fallback is None
    assert qc.ask("where is KafkaPool defined?", shop, fallback=model).fallback is None
    assert qc.ask(TASK, shop, fallback=model).fallback == "done"
    (text,) = asked
    assert qc.ask(text, shop, fallback=model).fallback is None
    assert human_text(text) is None
    assert qc.mine(ClaudeLog(shop).prompt(text).read("shop/cart.py").write(tmp_path)).pairs == 0
    with pytest.raises(qc.QcError, match="function"):
        qc.ask(TASK, shop, fallback="claude -p")


@pytest.mark.parametrize("engine", ["index", "unix"])
@pytest.mark.parametrize("scope", [{"no_tests": True}, {"path": "shop"}])
def test_the_hand_over_keeps_the_scope_and_the_engine(unindexed, engine, scope):
    ask = qc.Compiler(unindexed, engine=engine).ask
    assert "test_cart" in ask("why is cart_total slow?", fallback=str).fallback
    told = ask("why is cart_total slow?", fallback=str, **scope).fallback
    assert "shop/cart.py" in told and "test_cart" not in told
    stored = [path for path in Path(os.environ["QC_HOME"]).rglob("*") if path.is_file()]
    assert bool(stored) == (engine == "index")


def test_the_hand_over_keeps_the_context(shop):
    context = "I changed `render_invoice` in shop/invoice.py."
    told = qc.ask("why is that so slow?", shop, context=context, fallback=str).fallback
    assert "def render_invoice" in told
    assert "render_invoice" not in qc.ask("why is that so slow?", shop, fallback=str).fallback


def test_the_hand_over_does_not_wait_past_the_timeout(unindexed):
    with BuildLock(index_folder(str(unindexed))):
        told = qc.ask(TASK, unindexed, timeout=0.05, fallback=str).fallback
    assert "Reason: out of time" in told and "def render_invoice" not in told
