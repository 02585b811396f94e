"""`qc eval cost` on generated sessions, whose cost and right savings are known."""

import json
import os
import time
from datetime import datetime
from pathlib import Path

import pytest
from pytest import approx

from qc.agents.usage import Usage
from qc.base.settings import Settings
from qc.briefs.hook import journal
from qc.cli.main import main
from qc.harness.cost.compaction import CAPS
from qc.harness.cost.savings import DAY
from qc.history.miner.run import mine_logs
from qc.history.store.database import connect
from tests.harness.spending import MODEL, OUTPUT, BilledLog, weighed
from tests.history.store.test_format import FORMAT_1, FORMAT_2, FORMAT_3, execute
from tests.logs import START, ClaudeLog, CodexLog
from tests.mining import log_folder


@pytest.fixture
def cost(capsys):
    def run(*logs, options=(), code=0):
        capsys.readouterr()
        with connect(create=True) as database:  # Mining would also fit the models.
            mine_logs(database, [str(log.write(log_folder())) for log in logs], Settings())
        assert main(["eval", "cost", "--json", *options]) == code
        printed = capsys.readouterr()
        if code:
            return printed.err
        assert main(["eval", "cost", *options]) == 0
        return json.loads(printed.out) | {"text": " ".join(capsys.readouterr().out.split())}

    return run


def by_name(rows):
    return {row["name"]: row for row in rows}


def parts(board):
    return {
        (source["name"], part["name"] if source["parts"] else ""): part["cost"]
        for source in board["sources"]
        for part in source["parts"] or [source]
    }


def test_each_token_is_put_down_to_its_source(cost):
    log = BilledLog("one", start=10_000).hook(500).work(1, 3200, "cat a.py").work(1, 1200, "pytest")
    helper = ClaudeLog(session="one", time=START + 2, sidechain=True)
    board = cost(log.answer(), helper.say("Found.", usage=Usage("small-1", 100, 0, 0, 20)))
    assert parts(board) == approx(
        {
            ("starting-context", ""): weighed(written=10_000, read=20_000),
            ("prompts", ""): weighed(written=1, read=2),
            ("hooks", "UserPromptSubmit"): weighed(written=500, read=1000),
            ("tool-results", "read-file"): weighed(written=3000, read=3000),
            ("tool-results", "test"): weighed(written=1000),
            ("output", "generated"): weighed(output=600),
            ("output", "sent again"): weighed(written=400, read=200),
            ("subagents", "small-1"): weighed(fresh=100, output=20),
        }
    )
    tokens = {"input": 0, "cache_write": 14_901, "cache_read": 24_202, "output": 600}
    assert board["tokens"] == tokens and board["subagent_tokens"]["input"] == 100
    for groups in ("projects", "models", "weeks", "days"):
        assert sum(it["cost"] for it in board[groups]) == approx(weighed(*tokens.values()) + 200)


def test_a_miss_is_put_down_to_what_came_before_it(cost):
    log = BilledLog("one", start=9999).answer().rest(4000).answer().rest(400).answer()
    log.model = "other-1"
    log.rest(1).answer().rest(1).answer().compact()
    log.cached, log.waiting = 0, 10_500
    board = cost(log.answer())
    assert {part: it for (name, part), it in parts(board).items() if name == "cache-misses"} == {
        "an idle hour": approx(10_000 * 1.15),
        "five idle minutes": approx(10_200 * 1.15),
        "a change of model": approx(10_400 * 1.15),
        "a prompt": approx(10_600 * 1.15),
        "a compaction": approx(9999 * 1.15),
    }
    assert parts(board)["earlier-conversation", ""] == approx(weighed(written=501))
    assert board["cost"] == approx(weighed(*board["tokens"].values())) and board["compactions"] == 1


def test_a_resumed_session_goes_on_from_its_parent_and_counts_once(cost):
    parent = BilledLog("one", start=9999).answer()
    child = parent.fork("two")
    child.time += 4000
    board = cost(parent, child.prompt("next").say("Done.", usage=Usage(MODEL, 0, 10_200, 0, 1)))
    assert board["tokens"]["cache_write"] == 20_200
    assert parts(board)["cache-misses", "an idle hour"] == approx(11_500)


def test_prices_give_money_and_a_model_without_one_is_named(cost):
    log = ClaudeLog().prompt("go").say("One.", usage=Usage(MODEL, 10**6, 2 * 10**6, 10**7, 10**5))
    log.say("Two.", usage=Usage(MODEL, 0, 10**6, 0, 0, hour_write=10**6))
    board = cost(log.say("Three.", usage=Usage("small-1", 70)), options=["--price=large-*=4,30"])
    assert (board["unit"], board["cost"]) == ("money", approx(4 + 10 + 4 + 3 + 8))
    assert (board["unpriced"]["turns"], board["unpriced"]["models"]) == (1, ["small-1"])
    assert (
        "cost at least 29.00 at your prices" in board["text"]
        and "No price matches small-1" in board["text"]
    )
    assert main(["config", "price", "*=1,0,0,0,0"]) == 0
    assert "MODEL=INPUT,OUTPUT" in cost(options=["--price=large=5"], code=2)
    assert cost()["cost"] == approx(1.00007)
    assert cost(options=["--price=large-1=0,10,0,0,0"])["cost"] == approx(1.00007)


@pytest.mark.parametrize("pinned", [FORMAT_1, FORMAT_2, FORMAT_3], ids="123")
def test_an_earlier_history_says_how_much_could_not_be_priced(cost, pinned):
    execute(pinned)
    board = cost()
    assert (board["cost"], board["advice"], board["unpriced"]["tokens"]) == (0, [], 440)
    assert "cost 0" not in board["text"] and "`qc mine` fills in" in board["text"]
    board = cost(BilledLog("new").answer())
    assert "cost at least 26k input tokens" in board["text"]
    assert (board["turns"], board["unpriced"]["not_mined_again"]) == (5, 4)
    assert "4 of the turns (80.0%, 440 tokens) could not be priced" in board["text"]


def bill_under_a_cap(turns, growth, trigger, rebuilt, start=20_000):
    """Plays the session out request by request, with each compaction's own requests."""
    cached, total, new, count = 0, 0, start + 1, 0
    for _ in range(turns):
        if cached + new > trigger:
            total += weighed(read=cached, output=6000)
            cached, count = start + 6000 + rebuilt, count + 1
            total += weighed(written=cached) + 5 * weighed(read=cached, output=OUTPUT)
        total += weighed(read=cached, written=new, output=OUTPUT)
        cached, new = cached + new, growth
    return total, count


@pytest.mark.parametrize(("turns", "growth"), [(400, 2000), (150, 6000), (250, 1000)])
def test_the_saving_from_a_cap_is_what_the_capped_session_would_be_billed(cost, turns, growth):
    (advice,) = cost(BilledLog("long").work(turns, growth))["advice"]
    cap = advice["details"]["cap"]
    real, _ = bill_under_a_cap(turns, growth, 10**9, 0)
    worst, usual, best = (
        bill_under_a_cap(turns, growth, cap - 33_000, rebuilt) for rebuilt in (80e3, 55e3, 30e3)
    )
    others = (bill_under_a_cap(turns, growth, it - 33_000, 55e3) for it in CAPS)
    least = min(bill for bill, count in others if count <= turns / 50)
    assert advice["name"] == "compact-earlier" and usual[0] <= least + 0.01 * real
    assert advice["saving"] == approx(1 - usual[0] / real)
    assert advice["range"] == approx([1 - worst[0] / real, 1 - best[0] / real])
    assert advice["details"]["compactions"] == usual[1] <= turns / 50
    assert f'"autoCompactWindow": {cap}' in advice["step"]


def compacted_already():
    log = BilledLog("tidy")
    for _ in range(4):
        log.work(60).compact()
        log.cached, log.waiting = 20_000, 15_000
    return [log]


@pytest.mark.parametrize(
    "logs",
    [
        lambda: [BilledLog(f"short-{n}", n).work(20).answer() for n in range(8)],
        lambda: [BilledLog("ends at the cap").work(60, 100).work(2, 150_000)],
        lambda: [BilledLog("mostly its start", start=280_000).work(200, 200)],
        compacted_already,
        lambda: [BilledLog("long ago").work(200), BilledLog("short", 40).work(5)],
        lambda: [
            BilledLog("long", model="retired-1").work(200),
            *(BilledLog(f"short-{n}", 10 + n).work(5) for n in range(5)),
        ],
    ],
)
def test_a_history_with_no_saving_gets_no_advice(cost, logs):
    board = cost(*logs())
    assert board["advice"] == [] and "Nothing would save" in board["text"]


def long_rollout():
    log = CodexLog().prompt("go")
    for turn in range(300):
        last = {"input_tokens": 2000 * (turn + 10), "cached_input_tokens": 2000 * (turn + 9)}
        log.event("token_count", info={"total_token_usage": last, "last_token_usage": last})
    return log


@pytest.mark.parametrize(
    ("log", "words", "file", "setting"),
    [
        (
            long_rollout,
            "model_auto_compact_token_limit = ",
            "$CODEX_HOME/config.toml",
            "model_auto_compact_token_limit = 120000",
        ),
        (
            lambda: BilledLog("long").work(300),
            "/autocompact ",
            "$CLAUDE_CONFIG_DIR/settings.json",
            '{"autoCompactWindow": 150000}',
        ),
    ],
)
def test_the_step_is_the_agents_own_and_is_not_asked_twice(cost, log, words, file, setting):
    path = Path(os.path.expandvars(file))
    assert words in cost(log())["advice"][0]["step"] and not path.exists()
    path.parent.mkdir(exist_ok=True)
    path.write_text(setting)
    assert cost()["advice"] == []


def test_a_cold_resume_is_priced_against_a_compaction_before_the_break(cost):
    log = BilledLog("large").work(1, 400_000).answer()
    for _ in range(3):
        log.rest(7200).answer()
    board = cost(log, BilledLog("small").answer().rest(7200).answer())
    contexts, left = (420_001, 420_201, 420_401), 81_000
    instead = [weighed(0, left, it + 6 * left, 6000 + 5 * OUTPUT) for it in contexts]
    advice = by_name(board["advice"])["cold-resume"]
    assert advice["saving"] == approx(
        (weighed(written=sum(contexts)) - sum(instead)) / board["cost"]
    )
    assert advice["details"]["resumes"] == 3


def test_a_grown_start_is_traced_to_the_files_that_grew(cost, make_tree, git):
    def commit(day, **files):
        for name, text in files.items():
            (repo / f"{name}.md").write_text(text)
        git(repo, "add", ".")
        git(
            repo, "commit", "-qm", "Write", env={"GIT_COMMITTER_DATE": f"{START + day * DAY} +0000"}
        )

    repo = make_tree({"AGENTS.md": "unread"})
    git(repo, "init", "-q")
    commit(-1, CLAUDE="See @rules.md", rules="x" * 4000)
    commit(50, rules="x" * 44_000, AGENTS="x" * 9000)
    days = {0: 20_000, 1: 20_000, 2: 20_000, 60: 35_000, 61: 35_000, 62: 35_000}
    board = cost(*(BilledLog(f"s{it}", it, days[it], cwd=repo).work(11) for it in days))
    (advice,) = board["advice"]
    each = 3 * weighed(written=1, read=10) / board["replayed"]["cost"]
    assert advice["range"] == approx([10_000 * each, 15_000 * each])
    assert advice["details"]["files"] == [{"path": "rules.md", "before": 4000, "now": 44_000}]
    assert advice["step"] == "Trim rules.md (4.0 to 44.0 kB)."


def test_without_git_a_grown_start_does_not_clear_the_instruction_files(cost):
    logs = (BilledLog(f"s{n}", n, 20_000 if n < 3 else 35_000).work(11) for n in range(6))
    (advice,) = cost(*logs)["advice"]
    assert advice["step"].startswith("See whether CLAUDE.md has grown")
    assert advice["range"][0] == 0 and "Git does not have" in advice["assumptions"]


def test_a_heavy_hook_saves_what_the_sessions_cost_without_it(cost):
    def logs(tokens):
        started = (BilledLog(f"s{n}", n).hook(tokens, event="SessionStart") for n in range(3))
        return [log.hook(10, "qc, a local code index").work(15) for log in started]

    without, board = cost(*logs(0))["cost"], cost(*logs(2500))
    (advice,) = board["advice"]
    assert (advice["name"], advice["details"]["hook"]) == ("hook-text", "SessionStart")
    assert advice["saving"] == approx(1 - without / board["cost"])
    assert parts(board)["hooks", "qc"] == approx(3 * weighed(written=10, read=140))


def test_a_kind_of_brief_that_loses_is_priced(cost, monkeypatch):
    logs = [BilledLog(f"s{n}", n / 10) for n in range(12)]
    for log in logs:
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda log=log: log.time + 0.2)
            sent = {"kind": journal.MAP, "paths": ["a.py"], "size": 400, "session": log.session}
            journal.record("/work/shop", journal.HookRun(journal.LED, **sent))
    board = cost(*(log.work(3) for log in logs))
    (advice,) = board["advice"]
    assert advice["saving"] == approx(12 * weighed(written=100, read=200) / board["cost"])
    assert "0 of the last 12 maps" in advice["finding"] and "code_briefs off" in advice["step"]


def test_a_wasted_turn_is_priced_as_one_more_read_of_the_context(cost):
    board = cost(BilledLog("waits", start=9999).work(41, OUTPUT, "sleep 5"))
    (advice,) = board["advice"]
    ceiling = weighed(read=board["tokens"]["cache_read"]) / board["cost"]
    assert (advice["name"], advice["range"]) == ("polling", approx([0, ceiling]))


def test_the_step_for_checks_in_a_row_names_their_command(cost):
    logs = [BilledLog(f"s{n}", n) for n in range(2)]
    for log in logs * 12:
        log.work(1, OUTPUT, "make build").work(1, OUTPUT, "make test").answer().prompt("next")
    step = by_name(cost(*logs)["advice"])["check-after-check"]["step"]
    assert "shop's CLAUDE.md" in step and "`make build && make test`" in step


@pytest.mark.parametrize(
    ("sessions", "later_start", "finding"),
    [
        (6, 10_000, "fell"),
        (6, 60_000, "rose"),
        (6, 30_000, "no clear change"),
        (4, 10, "too little data"),
    ],
)
def test_since_says_whether_a_prompt_got_cheaper(cost, sessions, later_start, finding):
    def session(number, day, start):
        log = BilledLog(f"s{day}-{number}", day + number, start + 1000 * number).answer()
        for _ in range(7):
            log.prompt("next").answer()
        return log

    logs = [session(n, 0, 30_000) for n in range(6)] + [session(0, -90, 900_000)]
    logs += [session(n, 10, later_start) for n in range(sessions)]
    board = cost(*logs, options=["--since", datetime.fromtimestamp(START + 9 * DAY).isoformat()])
    change = board["change"]
    assert (change["finding"], change["before"]["prompts"]) == (finding, 48)
    assert board["prompts"] == change["since"]["prompts"] == 8 * sessions
    assert finding in board["text"]


def test_since_a_day_with_no_work_yet_is_too_little_data(cost):
    board = cost(BilledLog("one").answer(), options=["--since", "2030-01-01"])
    assert board["change"]["finding"] == "too little data" and board["advice"] == []
