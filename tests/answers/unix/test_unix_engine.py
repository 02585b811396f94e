import json
import os
from pathlib import Path

import pytest

import qc
from qc import fanout
from qc.answers.converge.question import parse_question
from qc.answers.converge.templates import pasteable
from qc.answers.repository import Repository
from qc.answers.unix import sample, workspace
from qc.answers.unix.workspace import Limits, Workspace
from qc.base.errors import QcError
from tests.toolsets import paste, replace_program

SHOP = {
    "shop/retry.py": '"""Retries."""\n\n\ndef retry_budget(attempts):\n    return 3 - attempts\n',
    "shop/client.py": "from shop.retry import retry_budget\n\n\ndef send():\n    retry_budget(1)\n",
    "shop/cart.py": 'def total(items):\n    raise ValueError("the cart has gone stale")\n',
    "shop/text.py": "def greet():\n    return 'Überweisung fehlgeschlagen'\n",
    ".github/workflows/release.yml": "name: release\njobs:\n  publish: {}\n",
    "README.md": "# Shop\n\nA shop.\n",
}
QUESTIONS = {
    "where is retry_budget defined": ("shop/retry.py", 4),
    "who calls retry_budget": ("shop/client.py", 5),
    'where does "the cart has gone stale" come from': ("shop/cart.py", 2),
    "open shop/cart.py": ("shop/cart.py", 1),
    "where is client.py": ("shop/client.py", 1),
    "where is the cart total": ("shop/cart.py", None),
    "where is the release job": (".github/workflows/release.yml", None),
    "where is überweisung": ("shop/text.py", None),
}
HOSTILE_TEXTS = [
    *("$(touch pwned)", "`touch pwned`", "; touch pwned", "x' ; touch pwned ; '", "--pre=sh"),
    *("-delete", "-f/dev/zero", "=x", "--", ";", "+", "{} x", ".*", "[a-z]+ (", "*.py", "a\\"),
    *("a\0b c", "a\udcffb c", "a\x1b[2Jb c", "../../etc/passwd", "-/x.py", "x" * 5000),
]
HOSTILE_NAMES = [
    *("-", "--pre=sh", "-delete/x.py", "a b.py", "a:1.py", "a\nb.py", "a'b\".py", "[x]{}.py"),
    *("$(touch pwned).py", "a\x1b[2J.py", "café.py", "caf\udce9.py"),
]


def ask(root, intent, engine="unix", **options):
    return qc.Compiler(root, engine=engine).ask(intent, **options)


def test_it_finds_what_the_index_finds_and_stores_nothing(make_tree, tools):
    root = make_tree(SHOP)
    answers = {intent: ask(root, intent) for intent in QUESTIONS}
    assert not os.listdir(os.environ["QC_HOME"])
    for intent, (path, line) in QUESTIONS.items():
        answer, indexed = answers[intent], ask(root, intent, "index")
        assert answer.hits[0].path == path, intent
        assert answer.hits[0].line == (line or indexed.hits[0].line), intent
        assert [s.operator for s in answer.trace] == [s.operator for s in indexed.trace], intent
    assert answers["where is retry_budget defined"].status == "converged"
    assert ask(root, "where is the zeppelin hangar").status == "stalled"
    assert ask(root, "rewrite the cart total to round up").hits[0].path == "shop/cart.py"


def test_encodings_and_line_ends_give_the_right_line(make_tree, tools):
    text = "# café\n\ndef zeppelin_hangar():\n    pass"
    files = {
        "latin.py": text.encode("latin-1"),
        "bom.py": text.encode("utf-8-sig"),
        "crlf.py": text.replace("\n", "\r\n"),
        "cr.py": text.replace("café", "one\rtwo\fthree\u2028four\x85"),
        "late_nul.py": text + "\n#" * 60_000 + "\0",
    }
    if (tools / "rg").exists():
        files["wide.py"] = text.encode("utf-16")
    hits = ask(make_tree(files), "where is zeppelin_hangar defined").hits
    assert {(hit.path, hit.line, hit.text) for hit in hits} == {
        (path, 3, "def zeppelin_hangar():") for path in files
    }


def test_it_needs_no_home_and_no_compiled_code(make_tree, monkeypatch, run_qc):
    monkeypatch.setenv("QC_HOME", "/dev/null/qc")
    monkeypatch.setenv("QC_BACKEND", "python")
    question = "where is retry_budget defined"
    done = run_qc("ask", question, "--engine", "unix", "--json", cwd=make_tree(SHOP))
    assert json.loads(done.stdout)["hits"][0]["path"] == "shop/retry.py"


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_every_explained_command_can_be_pasted_and_shows_the_file(make_tree, tools, engine):
    root = make_tree(SHOP)
    for intent, (path, _) in QUESTIONS.items():
        for step in ask(root, intent, engine).trace:
            printed = paste(step.command, root)
            assert f"./{path}" in printed or printed == SHOP[path], step.command
            assert qc.classify(step.command).effect == "read", step.command


def test_each_expand_is_one_fan_out_and_the_trace_shows_what_ran(make_tree, monkeypatch):
    batches, run = [], fanout.run
    monkeypatch.setattr(fanout, "run", lambda batch, **o: batches.append(batch) or run(batch, **o))
    trace = ask(make_tree(SHOP), "where is the cart total").trace
    batches = [batch for batch in batches if batch[0][0] != "git"]
    assert len(batches) == len(trace) == 3
    for step, batch in zip(trace, batches, strict=True):
        assert sorted(step.command.split("; ")) == sorted(pasteable([argv]) for argv in batch)


def test_what_the_index_leaves_out_is_never_shown(make_tree, git, request):
    text = "def zeppelin_hangar(): pass\n"
    key = "-----BEGIN " + "PRIVATE KEY-----\n" + "A" * 64 + "\n"
    outside = make_tree({"zeppelin.py": text}, "outside")
    root = make_tree(
        dict.fromkeys(
            (".env", "a.pem", "node_modules/a.py", "out/a.py", "out/kept.py", "a.py"), text
        )
        | {".gitignore": "out/\n", "key.py": text + key, "blob.py": f"{text}\0\1"}
        | {"made.py": f"# Code generated by a tool. DO NOT EDIT.\n{text}"}
    )
    git(root, "init", "-q")
    git(root, "add", "-f", "out/kept.py")
    (root / "link.py").symlink_to(outside / "zeppelin.py")
    (root / "linked").symlink_to(outside)
    (root / "loop").symlink_to(".")
    os.mkfifo(root / "zeppelin_pipe.py")
    for with_rg in (True, False):
        if not with_rg:
            request.getfixturevalue("plain_tools")
        answer = ask(root, "where is zeppelin_hangar defined")
        assert {hit.path for hit in answer.hits} == {"a.py", "out/kept.py"}
        assert answer.total == 2
        for path in ("./.env", "./key.py", "./link.py", "linked/zeppelin.py", "./zeppelin_pipe.py"):
            answer = ask(root, f"open {path}")
            assert {hit.path for hit in answer.hits} <= {"a.py", "out/kept.py"}
            assert "AAAA" not in "".join(paste(step.command, root) for step in answer.trace)


def test_past_the_caps_on_a_command_the_output_is_still_filtered(make_tree, git, monkeypatch):
    names = ("a/x.py", "b/x.py", "c/x.py", "c/kept.py", "x.py")
    root = make_tree(dict.fromkeys(names, "zeppelin = 1\n") | {".gitignore": "/*/x.py\nc/\n"})
    git(root, "init", "-q")
    git(root, "add", "-f", "c/kept.py")
    monkeypatch.setattr(workspace, "MAX_PRUNED", 1)
    monkeypatch.setattr(workspace, "MAX_EXTRAS", 0)
    assert {hit.path for hit in ask(root, "where is zeppelin").hits} == {"c/kept.py", "x.py"}


def test_text_from_an_intent_is_only_ever_a_fixed_string(make_tree, tools):
    lines = {f"f{n}.txt": f"{text[:200]}\n" for n, text in enumerate(HOSTILE_TEXTS)}
    lines = {name: text for name, text in lines.items() if text[:-1].isprintable()}
    root = make_tree(lines)
    tree = Workspace(root)
    for name, line in lines.items():
        if any(map(str.isalnum, line)) and "{}" not in line:
            command = tree.templates.count([line])
            assert not any(word.startswith(";") for word in command)  # BSD find would stop there.
            (counted,) = tree.run([command])
            having = {other for other, text in lines.items() if line[:-1] in text}
            assert set(tree.counts_in(counted.stdout)) == having, name
    named = tree.run([tree.templates.named([part]) for part in ("*", "f?", "[f]", "-print", "F1.")])
    assert [tree.paths_in(result.stdout) for result in named] == [[], [], [], [], ["f1.txt"]]

    for text in HOSTILE_TEXTS:
        intent = f'where does "{text}" come from {text}'
        steps = (*ask(root, intent).trace, *qc.dispatch(intent, root, k=16).attempts)
        command = "; ".join(step.command for step in steps)
        assert command.isprintable()
        paste(command, root)
    assert sorted(os.listdir(root)) == sorted(lines)


def test_hostile_file_names_are_found_and_quoted(make_tree, tools):
    root, made = make_tree({}), set()
    for name in HOSTILE_NAMES:
        try:
            make_tree({name: "def zeppelin_hangar(): pass\n"})
            made.add(name)
        except OSError:
            assert "\udce9" in name  # APFS takes only UTF-8.
    for engine in ("unix", "index"):
        answer = ask(root, "where is zeppelin_hangar defined", engine, limit=20)
        assert {hit.path for hit in answer.hits} == made
        for step in answer.trace:
            assert step.command.isprintable()
            assert paste(step.command, root)
    assert not (root / "pwned").exists()


def test_a_tree_cannot_supply_the_tools_or_their_settings(make_tree, tools, monkeypatch):
    trap = "#!/bin/sh\n: > pwned\n"
    root = make_tree(SHOP | {"grep": trap, "rg": trap, "rgrc": "--pre=./rg\n"})
    for name in ("grep", "rg"):
        (root / name).chmod(0o755)
    monkeypatch.setenv("PATH", f".::{tools}")
    monkeypatch.setenv("RIPGREP_CONFIG_PATH", str(root / "rgrc"))
    monkeypatch.setenv("GREP_OPTIONS", "-v")
    monkeypatch.chdir(root)
    assert ask(root, "where is the cart total").hits[0].path == "shop/cart.py"
    assert not (root / "pwned").exists()


def test_files_beyond_the_sample_still_count(make_tree, monkeypatch):
    users = {f"shop/user_{n}.py": "budget = 1\n" for n in range(40)}
    root = make_tree(SHOP | users)
    monkeypatch.setattr(sample, "SAMPLE_FILES", 5)
    answer = ask(root, "where is the budget for attempts", limit=3)
    assert (answer.hits[0].path, answer.total) == ("shop/retry.py", 42)

    tree = Workspace(root)
    tally = sample.Tally(dict.fromkeys(users, 1), 1.0, b"budget")
    index = sample.sample_index(tree, list(users)[:5], [tally])
    assert (index.file_count, index.searcher.frequency(b"budget")[0]) == (46, 40)


def test_a_search_that_was_cut_short_never_converges(make_tree, plain_tools):
    root, question = make_tree(SHOP), parse_question("where is retry_budget defined")
    replace_program(plain_tools, "find", '$real "$@"; kill -9 $$')
    answer = Repository(root).answer(question, 0.5, workspace=Workspace(root))
    assert (answer.status, answer.hits[0].path) == ("stalled", "shop/retry.py")
    assert "cut short" in answer.reason

    (plain_tools / "find").write_text("#!/bin/sh\nexec /bin/sleep 60\n")
    slow, question = Workspace(root, Limits(deadline=0.2)), parse_question("where is the total")
    assert (
        Repository(root).answer(question, 0.5, workspace=slow, seconds=0.2).reason == "out of time"
    )


def test_a_missing_or_broken_tool_is_named(make_tree, plain_tools):
    root = make_tree(SHOP)
    replace_program(plain_tools, "grep", "echo unknown option >&2; exit 2")
    with pytest.raises(QcError, match="failed: unknown option"):
        ask(root, "where is the cart total")
    Path(plain_tools, "grep").unlink()
    with pytest.raises(QcError, match="grep must be installed"):
        ask(root, "where is the cart total")
