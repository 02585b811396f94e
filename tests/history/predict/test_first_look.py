import os
import subprocess
import sys
from pathlib import Path

import pytest

import qc
from qc.agents.live_log import Session, read_session
from qc.agents.records import Call
from qc.base.english.context import Context
from qc.briefs.git import choose_views
from qc.history.predict.first_look import FirstLookModel, model_path
from qc.history.predict.look_features import Opening
from qc.history.predict.look_fit import predict_rows, rows_of
from qc.history.predict.look_training import examples_of
from qc.history.predict.looks import VIEWS, Look, look_of
from qc.history.store.reading import History
from tests.logs import START, ClaudeLog


def predict(prompt, context=None, session=None):
    return FirstLookModel.load().predict(prompt, context, session)


def session_log(number, prompt, command):
    log = ClaudeLog(session=f"session-{number}", time=START + 100 * number)
    log.prompt(f"rename field {number} of the order").read("order.py").edit("order.py").say("Done.")
    if prompt.startswith("/"):
        prompt = f"<command-message>x</command-message>\n<command-name>{prompt}</command-name>"
    return log.prompt(prompt).bash(command).say("Done.")


def predict_after_an_edit(prompt):
    context = Context("rename the order's id", "Done.", ("read-file", "edit"))
    return predict(prompt, session=Session(context=context, ops=context.ops))


@pytest.mark.parametrize(
    ("command", "views", "is_pure"),
    [
        ("git status -s && echo --- && git log --oneline -5", "status log", True),
        ("cd /work/shop; git --no-pager diff --cached 2>&1 | head -50", "diff", True),
        ("git -C /work/shop diff --stat HEAD", "stat", True),
        ("git diff origin/main...HEAD --name-only; git diff main", "branch-stat branch-diff", True),
        ("git branch --show-current && git pull", "branch", False),
        ("git log -S total -- cart.py", "", False),
        ("git diff cart.py", "", False),
        ("git commit -m 'Show git status'", "", False),
        ("git status '", "", False),
    ],
)
def test_a_command_is_read_as_the_views_that_it_asks_for(command, views, is_pure):
    look = look_of([Call("git", command=command)])
    assert look == Look("git" if views else "nothing", frozenset(views.split()), is_pure)


def test_only_the_first_turn_of_real_work_is_the_first_look():
    status = Call("git", turn=1, command="git status")
    assert look_of([Call("other", tool="Skill"), status]).is_pure
    assert look_of([Call("read-file"), status]) == Look("code")
    assert look_of([Call("edit"), status]) == look_of([]) == Look("nothing")


@pytest.mark.parametrize(
    "prompt", ["commit", "ok, commit that and push", "what did we change?", "please open a PR"]
)
def test_the_prior_expects_git_without_any_logs(prompt):
    assert choose_views(predict(prompt))


@pytest.mark.parametrize(
    "prompt",
    ["where is the commit timeout set?", "how does the diff viewer scroll?", "fix the login bug"],
)
def test_the_prior_expects_code_for_prompts_about_code(prompt):
    look = predict(prompt)
    assert not choose_views(look) and look.code > look.git


def test_a_batch_is_predicted_as_its_prompts_are(backend):
    model, context = FirstLookModel.prior(), Context("fix it", "Shall I commit?", ("edit",))
    openings = [Opening(it, context, context.ops) for it in ("yes", "where is total", "", "push")]
    for opening, look in zip(openings, predict_rows(model, rows_of(openings)), strict=True):
        alone = model.predict_opening(opening)
        assert look[:2] == pytest.approx(alone[:2], abs=1e-5)
        assert look.views == pytest.approx(alone.views, abs=1e-5)


def test_an_assent_takes_its_look_from_the_offer():
    def chance(prompt, offer):
        return predict(prompt, Context("rename it", f"Done. Want me to {offer}?", ("edit",))).git

    assert chance("yes", "commit") > 2 * max(chance("no", "commit"), chance("yes", "rename more"))


def test_a_session_that_commits_without_looking_lowers_the_chance():
    def chance(*commands):
        ops = ("edit", *["git"] * len(commands), "edit")
        return predict("commit", session=Session(ops=ops, commands=commands)).git

    commit = "git add -A && git commit -m x"
    assert chance(commit, commit) < chance("git status", "git diff", commit)


@pytest.mark.parametrize("text", ["", " ", "/", "\udc80\0", "提交代码", "git -C %s /a"])
@pytest.mark.parametrize("repeats", [1, 10_000])
def test_any_text_gets_chances(text, repeats):
    text *= repeats
    look = predict(text, Context(text, text, ("edit",)), Session(commands=(text,)))
    assert 0 < look.git < look.git + look.code < 1 and tuple(look.views) == VIEWS


@pytest.mark.parametrize("command", ["/ship", "/team:handover"])
def test_a_users_own_command_is_learned_within_three_uses(tmp_path, command):
    assert "branch-diff" not in choose_views(predict_after_an_edit(command))
    for number in range(3):
        qc.mine(session_log(10 + number, "/deploy", "make deploy").write(tmp_path))
        qc.mine(session_log(number, command, "git status; git diff main...HEAD").write(tmp_path))
    assert {"status", "branch-diff"} <= set(choose_views(predict_after_an_edit(command)))
    assert choose_views(predict_after_an_edit(f"{command} the cart fix"))
    assert not choose_views(predict_after_an_edit("/deploy"))


@pytest.mark.parametrize(("prompt", "uses"), [("commit", 8), ("/ship", 3)])
def test_a_history_without_a_look_silences_the_prior(tmp_path, prompt, uses):
    assert choose_views(predict_after_an_edit(prompt))
    qc.mine([session_log(n, prompt, "git commit -am x").write(tmp_path) for n in range(uses)])
    assert not choose_views(predict_after_an_edit(prompt))


def test_the_history_gives_an_opening_as_the_live_log_did(tmp_path):
    log = session_log(0, "run the tests", "make test")
    live = read_session(str(log.write(tmp_path)), log.cwd, log.cwd, "commit")
    qc.mine(log.prompt("commit").bash("git status").write(tmp_path))
    with History.open() as history:
        opening, look = examples_of(history.pairs(with_calls=False, unprompted=True))[-1]
    assert opening == ("commit", live.context, live.ops, live.commands) and look.is_pure


def test_the_model_is_refitted_only_when_stale_or_damaged(tmp_path):
    logs = [session_log(number, "/ship", "git status").write(tmp_path) for number in range(3)]
    qc.mine(logs)
    learned, written = predict("/ship"), os.stat(model_path()).st_ino
    qc.mine(logs)
    assert os.stat(model_path()).st_ino == written
    os.unlink(model_path())
    Path(model_path()).write_bytes(b"damaged")
    assert predict("/ship") == FirstLookModel.prior().predict("/ship") != learned
    qc.mine(logs)
    assert predict("/ship") == learned


def test_a_prompt_that_went_as_predicted_costs_no_fit_but_a_surprise_does(tmp_path):
    def mine(number, prompt, command):
        qc.mine(session_log(number, prompt, command).write(tmp_path))
        return Path(model_path()).read_bytes()

    qc.mine(session_log(1, "run the tests", "make test").write(tmp_path))
    fitted = mine(2, "run the tests", "make test")
    assert mine(3, "run the tests", "make test") == fitted
    assert (surprised := mine(4, "run the tests", "git status")) != fitted
    assert mine(0, "run the tests", "git status") != surprised  # An older log, found late.


def test_predicting_needs_neither_numpy_nor_sqlite():
    program = """import sys
from qc.briefs.git import choose_views
from qc.history.predict.first_look import FirstLookModel
assert choose_views(FirstLookModel.load().predict("commit"))
assert not {"numpy", "sqlite3"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", program], check=True)
