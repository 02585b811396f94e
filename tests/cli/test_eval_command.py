import json
import re
import sys
from argparse import Namespace
from html.parser import HTMLParser

import pytest

from qc.agents.usage import Usage
from qc.base.errors import InputError, QcError
from qc.cli.eval_boards import BOARDS, replay_projects
from qc.cli.main import main
from qc.harness.routers import ROUTERS
from tests.habits import habit_logs
from tests.harness.spending import BilledLog
from tests.logs import START, ClaudeLog
from tests.mining import mine

HOSTILE = '<script>alert(1)</script><img src=x onerror="x">\x1b]0;title\x07\x1b[2J\u202e'


@pytest.fixture
def evaluate(capsys):
    def run(*args, code=0):
        assert main(["eval", *map(str, args)]) == code
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in args else printed.out + printed.err

    return run


@pytest.fixture
def history():
    mine(*habit_logs(6))


def test_the_routers_board_keeps_its_contract(history, run_qc):
    board = json.loads(run_qc("eval", "routers", "--json", "--no-embed").stdout)
    rows = {row["name"]: row for row in board["routers"]}
    assert list(rows) == list(ROUTERS)
    for row in rows.values():
        assert {"accuracy", "coverage", "model_calls", "turns", "seconds"} <= row.keys()
    assert "--embed" in rows["nearest-embedding"]["note"]
    assert list(rows["learned"]["accuracy_at"]) == [str(tenth / 10) for tenth in range(1, 11)]
    assert rows["learned"]["accuracy_at"]["0.5"] > 0.9 > rows["majority-class"]["accuracy"]


def test_the_embeddings_row_says_how_to_enable_it(history, evaluate, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "pip install 'query-compiler[embed]'" in evaluate("routers")


def test_the_other_boards_print_json(history, evaluate):
    assert evaluate("recall", "--json")["recall"][0]["recall"]["all"] == 1
    ops = evaluate("ops", "--json", "--project", "shop")
    tests = next(row["calls"] for row in ops["ops"] if row["op"] == "test")
    assert (ops["pairs"], ops["pipe_share"]) == (48, tests / ops["commands"])
    trace = evaluate("trace", "fix", "the cart", "--json")
    assert {row["name"]: row["op"] for row in trace["routers"]}["verb-arity"] == "edit"
    assert trace["nearest"]["nearest-jaccard"][0]["similarity"] > 0


def test_too_few_sessions_are_told_how_many_are_needed(evaluate):
    assert "run `qc mine` first" in evaluate(code=2)
    mine(*habit_logs(2))
    for board in ("routers", "recall"):
        assert "5 with tool calls are needed" in evaluate(board, code=2)
    summary = evaluate("--json")
    assert summary["routers"] is None and "after 3 more" in summary["notes"][0]
    assert summary["ops"]["pairs"] == 16


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["nothing"], "choose from cost"),
        (["trace", " "], "the sentence is empty"),
        (["ops", "--project", "elsewhere"], "it has /work/shop"),
        (["recipes", "--project", "elsewhere"], "it has /work/shop"),
        (["--html", "no/such/folder/page.html"], "--html"),
    ],
)
def test_bad_arguments_are_refused(history, evaluate, args, message):
    assert message in evaluate(*args, code=2)


@pytest.mark.parametrize("board", sorted(BOARDS.keys() - {"lookups", "trace"}))
def test_every_board_says_that_the_history_is_empty(evaluate, board):
    assert "the history is empty" in evaluate(board, code=2)


@pytest.mark.parametrize(
    ("args", "message"),
    [(["ops", HOSTILE], "unrecognized"), (["verify", "--timeout", "soon"], "a number above 0")],
)
def test_a_wrong_argument_is_named_as_text(args, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["eval", *args])
    said = capsys.readouterr().err
    assert message in said and said.replace("\n", "").isprintable()


def test_help_lists_the_boards(capsys):
    with pytest.raises(SystemExit):
        main(["eval", "--help"])
    text = capsys.readouterr().out
    assert "example:" in text and all(f"  {name} " in text for name in BOARDS)


def test_there_is_no_estimate_when_every_folder_is_gone(history, evaluate):
    text = " ".join(evaluate("--all").split())
    assert "there is no estimate" in text and "--map OLD=NEW" in text and " saved" not in text
    assert "is unknown" in text and "qc install" not in text


def test_the_summary_is_one_screen_with_the_largest_savings_and_the_routers(history, evaluate):
    mine(BilledLog("long").work(300).prompt("<task-notification>done").answer())
    lines = evaluate().splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 100
    assert lines[0] == "Verdict" and "worth installing" in lines[1]
    savings = next(at for at, line in enumerate(lines) if line.startswith("The largest savings"))
    assert "compact-earlier" in lines[savings + 1] and lines[-1].startswith("learned")
    assert "Where the cost goes" in evaluate("--all")


def test_a_report_has_one_count_of_prompts_and_of_turns(history, evaluate):
    mine(
        ClaudeLog("/work/tax", "tax")
        .prompt("hi")
        .say("Hi.")
        .prompt("<task-notification>")
        .bash("ls")
    )
    for text in (evaluate(), evaluate("--all")):
        assert set(re.findall(r"(\d+)\s+prompts", text)) == {"55"}
        assert set(re.findall(r"(\d+)\s+(?:model\s+)?turns", text)) == {"104"}
    data = evaluate("--json")
    assert data["verdict"]["real_turns"] == data["waste"]["turns"] == data["cost"]["turns"] == 104
    assert data.keys() >= {"opening", "trial", "routers", "recall", "ops", "notes"}


def test_a_history_without_a_call_is_still_priced(evaluate):
    mine(ClaudeLog().prompt("hi").say("Hi."))
    assert "cost 150 input tokens" in evaluate() and "no prompt led to" in evaluate("--all")


@pytest.fixture
def repo(make_tree, git):
    files = {"retry.py": "class RetryPolicy:\n    pass\n", "tax.py": "def tax_rate():\n    pass\n"}
    repo, date = make_tree(files | {"cart.py": "ITEMS = []\n"}), f"{START - 60} +0000"
    git(repo, "init", "-q")
    git(repo, "add", ".")
    git(repo, "commit", "-qm", "Start", env={"GIT_COMMITTER_DATE": date})
    return repo


def lookups_in(repo, sessions):
    for number in range(sessions):
        log = ClaudeLog(repo, f"real-{number}", START + 100 * number)
        usage = {"usage": Usage("large-1", 10, 0, 9000, 10)}
        log.prompt("where is RetryPolicy defined?").grep("Retry", **usage)
        yield log.read("retry.py", **usage).say("In retry.py.", **usage)


def test_installing_is_a_saving_only_for_someone_who_has_not(evaluate, repo, capsys):
    mine(*lookups_in(repo, 10))
    assert "install-hook" in evaluate() and "`qc install`" in evaluate()
    assert main(["install", "claude", "--yes"]) == 0 and capsys.readouterr()
    text = evaluate("--all")
    assert "worth keeping" in text and "trial on" in text and "qc install" not in text


def test_only_the_newest_prompts_are_replayed_unless_all_are_asked_for(evaluate, repo, monkeypatch):
    mine(*lookups_in(repo, 4), ClaudeLog("/gone", "gone", START + 999).prompt("hi").bash("ls"))
    monkeypatch.setattr("qc.cli.eval.FEWEST_REPLAYED", 3)
    quick, whole = (evaluate("--json", *it)["verdict"] for it in ([], ["--all"]))
    assert (quick["estimate"]["prompts"], quick["older"]) == (3, 1)
    assert (whole["estimate"]["prompts"], whole["older"]) == (4, 0)
    assert quick["left_out"] == whole["left_out"] != []
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = evaluate()
    assert "the newest 60% of the prompts" in shown and "replaying prompt 2 of 3" in shown


def test_the_verdict_rests_on_a_replay(history, evaluate, repo):
    log = ClaudeLog(repo, "real").prompt("where is RetryPolicy defined?")
    log.grep("Retry").grep("RetryPolicy").read("retry.py").say("In retry.py.")
    log.prompt("where is tax_rate defined?").read("cart.py").say("Not there.")
    mine(log.prompt("commit").bash("git commit -am done"))
    verdict = evaluate("--json")["verdict"]
    estimate = verdict["estimate"]
    answers = estimate["answers"]
    assert 0 < answers.pop("tokens_wasted") < 200
    assert answers == {"prompts": 2, "right": 1, "turns_saved": 3, "turns_lost": 0}
    assert (estimate["prompts"], estimate["net_turns_saved"]) == (3, 3)
    assert verdict["left_out"] == [
        {"project": "/work/shop", "prompts": 54, "reason": "its folder is gone"}
    ]


def test_a_project_that_cannot_be_replayed_is_left_out_and_the_rest_go_on(history, capsys):
    def replay(project, pairs, threshold):
        if project == "/work/shop":
            raise InputError("too large to index")
        return [pair.intent for pair in pairs]

    mine(ClaudeLog("/work/tax", "tax").prompt("fix it").edit("a.py"))
    hint = "; `qc mine --map` re-homes its logs"
    assert replay_projects(Namespace(project=None), replay) == ["fix it"]
    assert capsys.readouterr().err == f"left out: too large to index{hint}\n"
    with pytest.raises(QcError, match="too large"):
        replay_projects(Namespace(project="shop"), replay)


def test_pricing_shows_progress_with_a_total(evaluate, monkeypatch):
    log = BilledLog("long")
    for _ in range(500):
        log.answer().prompt("next")
    mine(log)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = evaluate("cost")
    assert "reading prompt 500 of 501" in shown and "pricing session 1 of 1" in shown


def test_hostile_text_cannot_drive_a_terminal(history, evaluate):
    mine(ClaudeLog(f"/gone/{HOSTILE}", "hostile").prompt(f"fix {HOSTILE}").edit("a.py"))
    for text in (evaluate("trace", f"fix {HOSTILE}"), evaluate("--all")):
        assert "alert(1)" in text and text.replace("\n", "").isprintable()


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_is_self_contained_and_text_stays_text(history, evaluate, tmp_path):
    pytest.importorskip("matplotlib")
    mine(ClaudeLog(f"/gone/{HOSTILE}", "hostile").prompt(HOSTILE).read("a.py").edit("a.py"))
    named = (BilledLog(f"s{n}", model=HOSTILE).hook(900, event=HOSTILE) for n in range(3))
    mine(*(log.answer() for log in named))
    evaluate("--html", tmp_path / "page.html")
    page = Page((tmp_path / "page.html").read_text(encoding="utf-8"))
    sources = [attributes["src"] for _, attributes in page.tags if "src" in attributes]
    assert [source[:18] for source in sources] == ["data:image/svg+xml"] * 6
    assert not {"script", "link", "a"} & {tag for tag, _ in page.tags}
    assert 'The hook "<script>alert(1)' in page.text
    assert "<script>alert(1)</script>" in page.text and "\x1b" not in page.text


def test_qc_embed_model_says_where_the_model_is(history, evaluate, monkeypatch, tmp_path):
    for module in ("onnxruntime", "tokenizers", "huggingface_hub"):
        pytest.importorskip(module)
    monkeypatch.setenv("QC_EMBED_MODEL", str(tmp_path / "no-model"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    rows = evaluate("trace", "run the tests", "--embed", "--json")["routers"]
    (row,) = (row for row in rows if row["name"] == "nearest-embedding")
    assert str(tmp_path / "no-model") in str(row)
