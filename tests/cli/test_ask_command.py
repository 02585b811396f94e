import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from qc.cli.main import COMMANDS
from tests.answers.converge.shop import SHOP

INTENT = "where is charge_card defined"


@pytest.fixture
def shop(make_tree):
    return make_tree(SHOP)


def test_a_pipe_gets_plain_hits(run_qc, shop):
    done = run_qc("ask", INTENT, cwd=shop)
    assert (done.returncode, done.stdout) == (
        0,
        "shop/payments.py:5: def charge_card(card, amount):\n",
    )


def test_json_holds_the_answer(run_qc, shop):
    answer = json.loads(run_qc("ask", "-", "--json", "--repo", shop, stdin=INTENT).stdout)
    assert answer.keys() >= {"status", "reason", "confidence", "trace", "hits"}
    assert (answer["hits"][0]["path"], answer["hits"][0]["line"]) == ("shop/payments.py", 5)


def test_explain_shows_each_step_with_a_command_that_runs(run_qc, shop):
    shown = run_qc("ask", INTENT, "--explain", cwd=shop).stdout.splitlines()
    assert [line.split()[1] for line in shown if "Δ" in line] == ["define"]
    for command in (line.removeprefix("   $ ") for line in shown if line.startswith("   $ ")):
        assert "payments.py" in subprocess.check_output(
            ["bash", "-c", command], cwd=shop, text=True
        )


def test_no_answer_says_why_shows_leads_and_exits_1(run_qc, shop):
    done = run_qc("ask", "where is the kafka retry policy", "--limit", "1", cwd=shop)
    assert done.returncode == 1 and done.stdout.startswith("shop/retry.py:")
    assert "'kafka' is in no indexed file" in done.stderr and "the best 1 of 2" in done.stderr


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        ([""], "empty"),
        ([], "INTENT"),
        (["x", "--repo", "/no/such"], "not a folder"),
        (["x", "--limit", "many"], "--limit"),
        (["x", "--threshold", "7"], "from 0 to 1"),
        (["x", "--engine", "warp"], "engine"),
        (["x", "--nope"], "--nope"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run_qc, shop, argv, cause):
    done = run_qc("ask", *argv, cwd=shop)
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr


def test_an_intent_may_start_with_a_dash(run_qc, make_tree):
    root = make_tree({"cli.py": 'import sys\nFLAG = "--dry-run"\n'})
    assert run_qc("ask", "--", "--dry-run", cwd=root).stdout.startswith("cli.py")


@pytest.mark.parametrize("intent", [INTENT, "make the retry policy wait longer"])
def test_asking_imports_nothing_heavy(run_qc, shop, intent):
    run_qc("index", cwd=shop)
    probe = (
        "import sys; before = set(sys.modules); from qc.cli.main import main;"
        "main(['ask', '--json', sys.argv[1]]); print(*set(sys.modules) - before)"
    )
    done = subprocess.run([sys.executable, "-c", probe, intent], cwd=shop, capture_output=True)
    heavy = {
        "numpy",
        "numba",
        "sqlite3",
        "qc.history.miner",
        "qc.harness",
    }
    imported = set(done.stdout.decode().splitlines()[-1].split())
    assert "qc.compiler" in imported and not heavy & imported


def test_a_cached_symbol_needs_no_ranker_and_no_parser(run_qc, shop):
    intent = "where is RetryPolicy defined"
    assert run_qc("ask", intent, cwd=shop).returncode == 0
    probe = "import sys; from qc.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", probe, "ask", intent], cwd=shop)
    needless = {
        "qc.answers.lookups.files",
        "qc.answers.retrieve.query",
        "qc.index.symbols.extraction",
        "tree_sitter",
    }
    assert b"class RetryPolicy" in printed and needless.isdisjoint(printed.decode().split())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(run_qc, command):
    done = run_qc(command, "--help")
    assert done.returncode == 0 and "qc " in done.stdout.partition("example:")[2]


def test_eval_lookups_scores_files_lines_and_false_answers(run_qc, shop, tmp_path):
    rows = [
        {"query": INTENT, "expected": [{"path": "shop/payments.py", "lines": [5, 9]}]},
        {
            "query": "where is sign_cookie defined",
            "expected": [{"path": "shop/sessions.py", "lines": [1, 2]}],
        },
        {"query": "where is load_secret defined", "expected": [{"path": "README.md"}]},
        {"query": "where is refund_order defined", "expected": []},
        {"query": "where is KafkaConsumer defined", "expected": []},
    ]
    (file := tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))
    board = json.loads(run_qc("eval", "lookups", file, "--json", cwd=shop).stdout)
    figures = [board[name] for name in ("hit@1", "precision", "coverage", "line", "false_answers")]
    assert figures == [2 / 3, 0.5, 1, 0.5, 0.5]
    assert "Wrong answers: 2" in run_qc("eval", "lookups", file, cwd=shop).stdout

    file.write_text('{"query": "x", "expected": []}\n{"query": "y", "expected": [{"lines": 3}]}')
    assert "line 2" in run_qc("eval", "lookups", file, cwd=shop).stderr


def test_it_says_when_a_file_may_have_more_matches(run_qc, make_tree):
    for calls in (4, 12):
        root = make_tree({"bulk.py": "def run():\n" + "    charge_card(1)\n" * calls})
        done = run_qc("ask", "who calls charge_card", cwd=root)
        reason = json.loads(run_qc("ask", "who calls charge_card", "--json", cwd=root).stdout)[
            "reason"
        ]
        assert ("at most 5 lines" in done.stderr) == ("at most 5 lines" in reason) == (calls == 12)


@pytest.mark.parametrize(
    ("script", "code", "cause"),
    [
        ("$0 ask - <&-", 2, "empty"),
        ("$0 ask charge_card >&-", 0, ""),
        ("$0 ask kafka 2>&-", 1, ""),
        ("mkdir gone; cd gone; rmdir ../gone; $0 ask x", 2, "deleted"),
        ("mkdir gone; cd gone; rmdir ../gone; $0 do x", 2, "deleted"),
        ("$0 status >&-", 0, ""),
        ("$0 config colour", 2, "no setting 'colour'"),
        ("$0 config --unset", 2, "needs a setting"),
        ("$0 config exclude ''", 2, "absolute path"),
        ("$0 config exclude '/work '", 2, "blank"),
    ],
)
def test_odd_surroundings_and_settings_get_no_traceback(shop, script, code, cause):
    command = ["sh", "-c", script, Path(sys.executable).with_name("qc")]
    done = subprocess.run(command, cwd=shop, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (code, "")
    assert cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("intent", [INTENT, "where is the kafka retry policy"])
def test_explain_gives_the_confidence_once(run_qc, shop, intent):
    assert run_qc("ask", intent, "--explain", cwd=shop).stdout.count("confidence") == 1


def test_asking_runs_nothing_that_the_repository_configures(run_qc, shop, git, tmp_path):
    (trap := tmp_path / "trap").write_text(f"#!/bin/sh\ntouch '{tmp_path}/ran'\n")
    trap.chmod(0o755)
    (shop / ".gitattributes").write_text("* diff=trap filter=trap\n")
    git(shop, "init", "-q"), git(shop, "add", "."), git(shop, "commit", "-qm", "Wait longer")
    programs = "core.fsmonitor core.pager diff.external diff.trap.textconv filter.trap.clean"
    for name in programs.split():
        git(shop, "config", name, str(trap))
    (shop / "shop/retry.py").write_text("def wait(): pass\n")
    assert "retry.py" in run_qc("ask", "make the retry wait longer", cwd=shop).stdout
    assert list(Path(os.environ["QC_HOME"]).glob("indexes/*/commits"))
    assert not (tmp_path / "ran").exists()


def test_the_unix_engine_leaves_an_open_standard_input_alone(shop):
    reader, writer = os.pipe()
    os.write(writer, b"charge_card\n")
    command = [Path(sys.executable).with_name("qc"), "ask", INTENT, "--engine", "unix"]
    shown = subprocess.check_output(command, stdin=reader, cwd=shop, timeout=60)
    os.close(writer)
    unread = os.read(reader, 64)
    os.close(reader)
    assert shown.startswith(b"shop/payments.py:5") and unread == b"charge_card\n"


@pytest.mark.parametrize("intent", [INTENT, "make the retry policy wait longer"])
def test_without_compiled_modules_python_works_and_native_says_so(shop, tmp_path, intent):
    source = Path(__file__).parents[2] / "src" / "qc"
    shutil.copytree(source, tmp_path / "bare" / "qc", ignore=shutil.ignore_patterns("*.so", "c"))

    def ask(backend):
        return subprocess.run(
            [sys.executable, "-S", "-m", "qc", "ask", intent, "--repo", shop],
            cwd=tmp_path / "bare",
            env=os.environ | {"QC_BACKEND": backend, "PYTHONPATH": sysconfig.get_path("platlib")},
            capture_output=True,
            text=True,
        )

    assert ask("python").stdout.startswith("shop/")
    refused = ask("native")
    assert refused.returncode == 2 and "QC_BACKEND=python" in refused.stderr


def test_accents_are_read_in_an_ascii_locale(make_tree, run_qc):
    root = make_tree({"été.py": "def résumé_of(x):\n    return x\n"})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0"}
    done = run_qc("ask", "--vimgrep", "where is résumé_of defined", cwd=root, env=ascii_only)
    assert done.stdout == "été.py:1:5:def résumé_of(x):\n"
