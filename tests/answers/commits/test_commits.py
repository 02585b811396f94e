import pytest

import qc
from qc import fanout
from qc.answers.commits import find_commits
from qc.answers.converge.options import Options
from qc.answers.question.names import Name
from qc.answers.question.topic import Topic
from qc.answers.relations.scope import Scope
from qc.answers.unix.sources import UnixSources
from qc.answers.unix.workspace import Workspace
from qc.planning.actions import ADDED, CHANGED, COMMITS, REMOVED, RENAMED
from tests.answers.commits.pasts import is_unsure, subject

QUESTIONS = [
    (CHANGED, "", "", "Take --dry-run"),
    (ADDED, "", "", "Start the shop"),
    (CHANGED, "store.py", "", "Tidy a comment"),
    (CHANGED, "basket.py", "", "Move things"),
    (CHANGED, "basket.py helper", "", "Move things"),
    (CHANGED, "docs/", "", "Move things"),
    (CHANGED, "order_total", "", "Fix the crash on an empty basket"),
    (CHANGED, "Cart.close", "", "Start the shop"),
    (CHANGED, "Till.close", "", "Close tills"),
    (CHANGED, '"Wrapped with"', "", "Fix gift wrapping of books"),
    (ADDED, "app/basket.py", "", "Start the shop"),
    (ADDED, "docs/", "", "Start the shop"),
    (ADDED, "coupons.py", "", "Take coupons"),
    (ADDED, "order_total", "", "Start the shop"),
    (ADDED, "Till.close", "", "Close tills"),
    (ADDED, "ship_order", "", "Shorten a name"),
    (ADDED, "apply_coupon", "", "Take coupons"),
    (ADDED, '"Wrapped with love"', "", "Fix gift wrapping of books"),
    (ADDED, '"wrapped WITH care"', "", "Add gift wrapping"),
    (ADDED, "--dry-run", "", "Take --dry-run"),
    (ADDED, "redis", "", "Use a cache"),
    (ADDED, "gift wrapping", "", "Add gift wrapping"),
    (ADDED, "mysql support", "", "Add MySQL support"),
    (REMOVED, "coupons.py", "", "End coupons"),
    (REMOVED, "apply_coupon", "", "End coupons"),
    (REMOVED, '"Wrapped with care"', "", "Fix gift wrapping of books"),
    (REMOVED, "click", "", "Parse options by hand"),
    (REMOVED, "mysql support", "", "Drop MySQL support"),
    (RENAMED, "basket.py", "", "Move things"),
    (RENAMED, "cart.py", "", "Move things"),
    (RENAMED, "ship_order", "", "Shorten a name"),
    (RENAMED, "ship_order_now", "", "Shorten a name"),
    (COMMITS, "empty basket crashes", "which commit fixed", "Fix the crash on an empty basket"),
    (COMMITS, "gift wrapping", "last commit about", "Fix gift wrapping of books"),
    (CHANGED, "gift wrapping", "last commit about", "Fix gift wrapping of books"),
    (COMMITS, "gift wrapping", "last commit about the feature", "Fix gift wrapping of books"),
    (COMMITS, "redis", "when did we switch to", "Use a cache"),
    (COMMITS, "redis", "when did we upgrade", "Parse options by hand"),
]


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_each_kind_of_question_gets_its_commit(shop, engine):
    sources = shop.inquiry(CHANGED).sources
    if engine == "unix":
        workspace = Workspace(shop.root)
        sources = UnixSources(workspace, workspace.run, Options())
    inquiries = [shop.inquiry(*row[:3])._replace(sources=sources) for row in QUESTIONS]
    found = zip(QUESTIONS, find_commits(inquiries), strict=True)
    assert [(*row[:3], subject(finding)) for row, finding in found] == QUESTIONS


def test_a_finding_names_the_author_the_files_and_a_command_that_does_the_same(shop):
    finding = shop.ask(CHANGED, "order_total")
    (commit,), (hit,) = finding.commits, finding.hits
    assert (commit.author, commit.date[:10]) == ("Bo", "2023-11-19")
    assert (hit.path, hit.line, hit.end) == ("app/basket.py", 1, 3)
    assert shop.git(*finding.commands[0][1:]).startswith(f"commit {commit.hash}")


def test_a_question_is_answered_with_its_commit(shop):
    answer = qc.ask("when was coupons.py deleted", shop.root)
    assert (answer.status, answer.commits[0].subject) == ("converged", "End coupons")


def test_a_deleted_file_is_a_hit_without_text(shop):
    (hit,) = shop.ask(REMOVED, "coupons.py").hits
    assert (hit.path, hit.text, hit.note) == ("coupons.py", "", "no longer there")


@pytest.mark.parametrize(
    ("action", "topic", "told"),
    [
        (RENAMED, "basket.py", "app/basket.py was cart.py"),
        (REMOVED, "cart.py", "cart.py was moved to app/basket.py"),
        (RENAMED, "ship_order", "was called ship_order_now"),
        (REMOVED, "ship_order_now", "renamed to ship_order "),
    ],
)
def test_a_rename_gives_the_other_name(shop, action, topic, told):
    assert told in shop.ask(action, topic).reason


@pytest.mark.parametrize("topic", ["order_total", "store.py", "redis", '"Wrapped with love"'])
def test_what_is_still_there_was_not_removed(shop, topic):
    finding = shop.ask(REMOVED, topic)
    assert finding.absent and "still" in finding.reason and finding.hits and not finding.commits


@pytest.mark.parametrize("topic", ["refund_order", "refunds.py", '"No refunds"', "oracle support"])
def test_what_no_branch_has_had_is_absent(shop, topic):
    assert shop.ask(ADDED, topic).absent


@pytest.mark.parametrize("topic", ["LOYALTY_CARD", "card.py", "applyCoupon"])
def test_another_branch_or_spelling_rules_out_never(shop, topic):
    assert is_unsure(shop.ask(REMOVED, topic), "branch")


def test_namesakes_with_different_histories_are_left_open(shop):
    topic = Topic("close", (Name("close"),))
    assert is_unsure(shop.ask(CHANGED, topic), "may also mean till.py:7")
    assert subject(shop.ask(CHANGED, topic._replace(path="till.py", line=7))) == "Close tills"


def test_a_description_of_code_is_left_to_the_ranker(shop):
    assert shop.ask(CHANGED, "logic that sums prices") is None
    assert is_unsure(shop.ask(CHANGED, "empty basket"))


def test_several_commits_are_listed_when_asked_for(shop):
    subjects = [it.subject for it in shop.ask(CHANGED, "wrap.py", "history of").commits]
    assert subjects == ["Fix gift wrapping of books", "Add gift wrapping"]


def test_several_names_are_each_answered(shop):
    finding = shop.ask(ADDED, Topic("", (Name("order_total"), Name("ship_order"))))
    assert {"Start the shop", "Shorten a name"} <= {it.subject for it in finding.commits}


def test_a_text_is_followed_into_the_former_name_of_the_file_that_is_searched(shop):
    finding = shop.ask(ADDED, '"Then run it"', scope=Scope(within="docs/setup.md"))
    assert subject(finding) == "Start the shop"


def test_inquiries_share_a_fan_out_and_equal_commands_run_once(shop, monkeypatch):
    inquiries = [shop.inquiry(CHANGED, it) for it in ("wrap.py", "store.py", "wrap.py")]
    batches, run = [], fanout.run
    monkeypatch.setattr(fanout, "run", lambda it, **more: batches.append(it) or run(it, **more))
    assert all(map(subject, find_commits(inquiries)))
    assert list(map(len, batches)) == [2]


ONE, TWO = "def one():\n    return {}\n", "def two():\n    return {}\n"


def test_uncommitted_edits_do_not_shift_a_symbol_s_lines(past):
    past.commit("Both", {"a.py": ONE.format(1) + TWO.format(2)})
    past.commit("Second", {"a.py": ONE.format(1) + TWO.format(22)}).check_out()
    edited = "def zero():\n    pass\n" + ONE.format(1) + TWO.format("(\n        2\n    )")
    (past.root / "a.py").write_bytes(edited.replace("\n", "\r\n").encode())
    assert subject(above := past.ask(CHANGED, "one()")) == "Both"
    assert subject(within := past.ask(CHANGED, "two()")) == "Second"
    assert "not committed" in within.reason and "not committed" not in above.reason
    assert is_unsure(past.ask(CHANGED, "zero()"), "not committed")
    assert is_unsure(past.ask(ADDED, "zero()"))


def test_a_decorator_is_part_of_a_symbol_and_the_comment_above_is_not(past):
    past.commit("Write", {"a.py": "# Old\n@old\n" + ONE.format(1)})
    past.commit("Decorate", {"a.py": "# Old\n@new\n" + ONE.format(1)})
    past.commit("Comment", {"a.py": "# New\n@new\n" + ONE.format(1)}).check_out()
    assert subject(past.ask(CHANGED, "one()")) == "Decorate"


@pytest.mark.parametrize(("merged", "last"), [(2, "Theirs"), (99, "Merge")])
def test_a_merge_changed_a_file_only_if_it_has_lines_of_its_own(past, merged, last):
    def text(one, two):
        return {"a.py": ONE.format(one) + "\n" * 9 + TWO.format(two)}

    past.commit("Base", text(0, 0)).commit("Ours", text(1, 0))
    past.commit("Theirs", text(0, 2), parents=["Base"], branch="side")
    past.commit("Merge", text(1, merged), parents=["Ours", "Theirs"]).check_out()
    assert subject(past.ask(CHANGED, "a.py")) == last
    assert subject(past.ask(CHANGED, "two()")) == last


def test_a_project_that_was_merged_into_a_folder_keeps_its_past(past):
    past.commit("Host", {"a.py": ONE.format(1)})
    past.commit("Guest", {"b.py": TWO.format(2)}, branch="guest")
    past.commit("Merge", {"guest/b.py": TWO.format(2)}, parents=["Host", "Guest"]).check_out()
    assert subject(past.ask(ADDED, "guest/b.py")) == subject(past.ask(ADDED, "two()")) == "Guest"


@pytest.mark.parametrize("steps", [("b.py", "a.py"), ("a.py", "b.py")], ids=["copied", "lost"])
def test_a_move_in_two_commits_is_followed(past, steps):
    text = "def weigh_cargo(crates, scale):\n    return sum(map(scale.read, crates))\n"
    past.commit("Write", {"a.py": text})
    for path in steps:
        past.commit(path, {path: text if path == "b.py" else "pass\n"})
    assert subject(past.check_out().ask(ADDED, "weigh_cargo")) == "Write"


def test_a_name_that_became_a_longer_one_is_seen_to_go(past):
    past.commit("Write", {"a.py": "def weigh_cargo(): pass\n"})
    past.commit("Lengthen", {"a.py": "def weigh_cargo_twice(): pass\n"}).check_out()
    assert subject(past.ask(REMOVED, "weigh_cargo")) == "Lengthen"


def test_when_did_i_asks_for_the_user_s_own_commits(past):
    past.commit("Mine", {"a.py": "1"}).commit("Theirs", {"a.py": "2"}, author="Bo").check_out()
    past.git("config", "user.email", "ada@example.invalid")
    assert subject(past.ask(CHANGED, "a.py", "when did i last change")) == "Mine"
    assert subject(past.ask(CHANGED, "a.py", "can i see who changed")) == "Theirs"


@pytest.mark.parametrize(
    ("path", "empty", "line"),
    [
        ("package.json", '"name": "widget",', '"@scope/widget": "^1.0",'),
        ("go.mod", "\texample.org/widget v1.0.0 // indirect", "\texample.org/widget/v2 v2.0.0"),
        ("Cargo.toml", 'name = "widget"', 'widget = { version = "1" }'),
        ("Gemfile", "gem 'widget-extra'", "gem 'widget', '~> 1'"),
        ("requirements/dev.txt", "# widget", "Widget==1.0"),
    ],
)
def test_a_dependency_is_a_manifest_s_line_for_just_that_name(past, path, empty, line):
    past.commit("Start", {path: f"{empty}\n"}).commit("Depend", {path: f"{empty}\n{line}\n"})
    finding = past.check_out().ask(ADDED, "widget")
    assert subject(finding) == "Depend" and "became a dependency" in finding.reason
