import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

import qc
from qc.answers.leads.chat import without_chat
from qc.answers.leads.memories import Memories
from qc.answers.leads.ranking import rank_files, rank_leads
from qc.answers.question.arguments import parse_arguments
from qc.base.english.context import Context
from qc.base.formats import mapped
from qc.history.memory import episodes as memory
from qc.index.store import IndexStore
from tests.logs import START, ClaudeLog

FILES = {
    "shop/cart.py": "def add_to_cart(cart, item):\n    cart.append(item)\n",
    "shop/tax.py": "def sales_tax(amount):\n    return round(amount * RATE)\n",
    "shop/ledger.py": "def post(entry):\n    BOOK.append(entry)\n",
    "shop/mail.py": "def send_receipt(order):\n    smtp.send(order)\n",
    "tests/test_tax.py": "def test_zero():\n    assert total(0) == 0\n",
    **{f"lib/part{n}.py": f"def helper{n}():\n    return {n}\n" for n in range(20)},
}
REMEMBERED = "the quarterly numbers look wrong again, please sort them out"


@pytest.fixture
def repo(make_tree):
    return make_tree(FILES)


@pytest.fixture
def mined(repo, tmp_path):
    for day, (prompt, path) in enumerate(
        [(REMEMBERED, "shop/ledger.py"), ("customers get no message after paying", "shop/mail.py")]
        * 2
    ):
        log = ClaudeLog(repo, f"session-{day}", START + day * 86400)
        log.prompt(prompt).read(path).say("Done.").write(tmp_path / "logs")
    qc.mine(tmp_path / "logs")
    return Path(memory.memory_path(str(repo)))


def leads(root, prompt, limit=10, **session):
    index = IndexStore(root).current()
    found = rank_leads(index, parse_arguments(prompt), Memories.load(str(root)), limit, **session)
    return list(zip(found.paths, found.chances, strict=True))


def paths(root, prompt, **options):
    return [path for path, _ in leads(root, prompt, **options)]


def ranked(root, prompt, **session):
    index, memories = IndexStore(root).current(), Memories.load(str(root))
    found = rank_files(index, parse_arguments(prompt), memories, **session)
    return {file.path: file for file in found.files}


def commit(git, repo, message):
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", message)


def test_content_alone_leads_to_the_file_and_chances_fall(repo, backend):
    found = leads(repo, "change the sales tax so that it rounds each item of the cart down")
    assert found[0][0] == "shop/tax.py"
    chances = [chance for _, chance in found]
    assert chances == sorted(chances, reverse=True) and 0 < chances[-1] < chances[0] < 1


def test_a_named_file_comes_first_even_in_a_long_paste(repo):
    noise = " ".join(f"word{n} return" for n in range(300))
    assert (
        paths(repo, f"{noise[:2000]} File shop/mail.py line 2 {noise[2000:]}")[0] == "shop/mail.py"
    )


@pytest.mark.parametrize("name", [".gitignore", "Makefile"])
def test_a_file_without_an_extension_is_named_too(make_tree, name):
    root = make_tree(FILES | {".gitignore": "out\n", "Makefile": "all:\n"})
    first, *others = ranked(root, f"the receipts are new, so add them to the {name}.").values()
    assert (first.path, first.feature("named")) == (name, 1)
    assert not any(it.feature("named") for it in others)


def test_two_words_count_for_more_on_one_line(make_tree):
    apart = {f"m{n}.py": "default = 1\nbranch = 2\n" for n in range(8)}
    root = make_tree(apart | {"z.py": "default_branch = 1\nother = 2\n"})
    first, *others = ranked(root, "warn before we delete the default branch").values()
    assert (first.path, first.feature("pairs.share")) == ("z.py", 1)
    assert not any(it.feature("pairs.share") for it in others)


def test_the_beginning_of_a_file_s_name_is_enough(make_tree):
    root = make_tree(FILES | {".goreleaser.yaml": "builds: []\n"})
    found = ranked(root, "add the cart to the builds in the gorelease config")
    assert found[".goreleaser.yaml"].feature("verbatim.like_file") == 1


@pytest.mark.parametrize("subject", ["coupon", "shipping"])
def test_of_many_namesakes_the_one_with_the_other_words_comes_first(make_tree, subject):
    pages = {f"app/a{n}/page.tsx": "export const title = 1\n" for n in range(70)}
    held = {
        f"app/{at}/page.tsx": f"export const title = {it}\n"
        for at, it in zip("yz", ("coupon", "shipping"), strict=True)
    }
    first, second, *_ = ranked(make_tree(pages | held), f"fix the {subject} in page.tsx").values()
    assert subject in held[first.path] and first.feature("named") > 2 * second.feature("named")


def test_a_trace_s_files_lead_and_the_innermost_weighs_most(repo):
    trace = """it crashes
Traceback (most recent call last):
  File "/srv/shop/cart.py", line 2, in run
  File "/srv/shop/ledger.py", line 2, in run
  File "/usr/lib/python3.11/mail.py", line 9, in run
NameError
"""
    found = ranked(repo, trace)
    assert {*list(found)[:2]} == {"shop/cart.py", "shop/ledger.py"}
    traced = {path: it.feature("traced") for path, it in found.items() if it.feature("traced")}
    assert traced == {"shop/ledger.py": 1, "shop/cart.py": 0.5}


CALLS = {
    "pay/refund.go": "func IssueRefund() {\n\t// order\n\tPostEntry()\n}\n",
    "pay/z_book.go": "func PostEntry() {\n\t// order\n}\n",
    "pay/z_desk.go": "func OpenTicket() {\n\t// order\n\tIssueRefund()\n}\n",
    "pay/other.go": "func KeepApart() {\n\t// order\n}\n",
}


@pytest.mark.parametrize(
    ("prompt", "seen", "seeds"),
    [
        ("change the order in pay/refund.go", [], "best"),
        ("fix the order", ["pay/refund.go"], "seen"),
    ],
)
def test_what_a_file_calls_and_what_calls_it_rise_with_it(make_tree, prompt, seen, seeds):
    found = ranked(make_tree(CALLS), prompt, seen=seen)
    for way, path in (("used", "pay/z_book.go"), ("users", "pay/z_desk.go")):
        assert found[path].feature(f"links.{way}.{seeds}") > 0
        assert found["pay/other.go"].feature(f"links.{way}.{seeds}") == 0
        assert found[path].share > found["pay/other.go"].share


def test_links_follow_edits_to_the_file_and_to_what_it_calls(make_tree):
    store, prompt = IndexStore(make_tree(CALLS)), parse_arguments("change pay/refund.go's order")

    def used():
        files = rank_files(store.current(), prompt, Memories()).files
        return [it.path for it in files if it.feature("links.used.best")]

    assert used() == used() == ["pay/z_book.go"]
    make_tree({"pay/refund.go": CALLS["pay/refund.go"].replace("PostEntry", "KeepApart")})
    assert used() == ["pay/other.go"]
    make_tree({"pay/other.go": CALLS["pay/z_book.go"], "pay/z_book.go": CALLS["pay/other.go"]})
    assert used() == ["pay/z_book.go"]


def test_a_file_that_is_not_allowed_is_neither_listed_nor_followed(make_tree):
    root = make_tree({**CALLS, "plan.md": "See pay/other.go\n"})
    hidden = ("pay/refund.go", "plan.md")
    prompt = "change the order in pay/refund.go as plan.md says"
    assert ranked(root, prompt)["pay/other.go"].feature("cited") == 1
    found = ranked(root, prompt, allowed=lambda path: path not in hidden)
    assert found.keys().isdisjoint(hidden) and not found["pay/other.go"].feature("cited")
    assert not found["pay/z_book.go"].feature("links.used.best")


@pytest.mark.parametrize(
    ("path", "lines"),
    [
        ("export.json", 1200),
        ("rows.csv", 5),
        ("skills-lock.json", 5),
        ("scraped/help.md", 5),
        ("docs/f1ab6df5-47cf-4863-aeea-13d600deae4f.md", 5),
    ],
)
def test_a_dump_stays_behind_the_code_unless_it_is_named(make_tree, path, lines):
    root = make_tree({**FILES, path: "sales tax rounding refund cart item\n" * lines})
    found = paths(root, "change the sales tax rounding for a refund of a cart item")
    assert {*found[:2]} == {"shop/tax.py", "shop/cart.py"} and path in found
    assert paths(root, f"update the sales tax in {path}")[0] == path


@pytest.mark.parametrize("prompt", ["zzz qqq", "?", "\udcff \ud800", "税 を 直して"])
def test_nothing_is_made_up(repo, prompt):
    assert leads(repo, prompt, seen=["\ud800"]) == []


def test_conversational_words_are_searched_for_only_in_quotes_and_names():
    asked = parse_arguments('can you explain how the "try again" retry_help really works?')
    assert {term.word for term in without_chat(asked).terms} == {"try", "again", "retry_help"}


def test_a_lone_chance_match_is_not_a_sure_lead(repo):
    chances = [chance for _, chance in leads(repo, "thanks, that is all for today, send it")]
    assert 1 - math.prod(1 - chance for chance in chances) < 0.5


def test_the_limit_may_exceed_the_shortlist(make_tree):
    root = make_tree({f"f{n}.py": "rate = 1\n" for n in range(130)})
    assert len(paths(root, "raise the rate everywhere", limit=120)) == 120
    assert len(paths(root, "raise the rate everywhere", limit=3)) == 3


def test_a_similar_past_prompt_leads_where_content_cannot(repo, mined, backend):
    hits = qc.ask("fix the quarterly numbers, they look wrong", repo).hits
    assert hits[0].path == "shop/ledger.py"


def test_a_prompt_that_was_asked_before_is_surer_than_an_unrelated_one(repo, mined):
    unrelated = "write me a short haiku about the autumn rain, if you would"
    assert leads(repo, REMEMBERED)[0][1] > 1.5 * leads(repo, unrelated)[0][1]


def test_a_past_session_links_the_files_and_words_of_its_separate_prompts(repo, tmp_path):
    log = ClaudeLog(repo, "both", START).prompt(REMEMBERED).read("shop/ledger.py").say("Done.")
    log.prompt("now tell the customers").read("shop/mail.py").say("Done.").write(tmp_path / "logs")
    log = ClaudeLog(repo, "apart", START + 86400).prompt("empty the basket")
    log.read("shop/cart.py").say("Done.").write(tmp_path / "logs")
    qc.mine(tmp_path / "logs")
    found = ranked(repo, "redo the quarterly numbers", seen=["shop/ledger.py"])
    for signal in ("history.session_terms", "history.session_seen"):
        assert [found[it].feature(signal) for it in ("shop/mail.py", "shop/cart.py")] == [1, 0]


def test_a_remembered_file_that_is_gone_is_no_lead(repo, mined):
    (repo / "shop/ledger.py").unlink()
    assert "shop/ledger.py" not in paths(repo, REMEMBERED)


def test_a_subfolder_and_a_worktree_share_the_project_s_memory(repo, git, tmp_path, request):
    git(repo, "init", "-q")
    commit(git, repo, "Start")
    request.getfixturevalue("mined")
    git(repo, "worktree", "add", "-q", tmp_path / "other")
    assert paths((tmp_path / "other").resolve(), REMEMBERED)[0] == "shop/ledger.py"
    assert paths(repo / "shop", REMEMBERED)[0] == "ledger.py"


def test_the_previous_turn_stands_in_for_a_bare_yes(repo):
    context = Context("what is wrong?", "The bug is in shop/mail.py. Shall I fix it?")
    assert paths(repo, "yes", context=context)[0] == "shop/mail.py"


def test_a_seen_file_is_no_lead_but_lifts_its_test(repo):
    prompt = "make the tax helper return zero for an empty cart"
    before, after = (dict(leads(repo, prompt, 30, seen=seen)) for seen in ([], ["shop/tax.py"]))
    assert "shop/tax.py" in before and "shop/tax.py" not in after
    odds = [found["tests/test_tax.py"] / found["lib/part0.py"] for found in (before, after)]
    assert odds[1] > odds[0]


def test_commits_are_learned_again_when_head_moves(repo, git):
    git(repo, "init", "-q")
    assert "shop/ledger.py" not in paths(repo, REMEMBERED)
    commit(git, repo, "Start")
    first = Memories.load(str(repo)).commits
    (repo / "shop/ledger.py").write_text("BOOK = []\n")
    commit(git, repo, "Correct the quarterly numbers")
    assert paths(repo, REMEMBERED)[0] == "shop/ledger.py"
    assert (first.episodes, Memories.load(str(repo)).commits.episodes) == (1, 2)


def out_of_range(path):
    """Damage that the checksum does not show."""
    sections = list(map(bytes, mapped.read(str(path), memory.KIND, memory.VERSION)))
    at = 1 + sections[0].split().index(b"files")
    sections[at] = b"\xff" * len(sections[at])
    mapped.write(str(path), memory.KIND, memory.VERSION, sections)


@pytest.mark.parametrize(
    "damage",
    [
        out_of_range,
        Path.unlink,
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"ledger", b"lodger")),
    ],
)
def test_a_damaged_memory_is_passed_over_and_rebuilt(repo, mined, tmp_path, damage):
    sound = leads(repo, REMEMBERED)
    damage(mined)
    assert qc.ask("fix the sales tax in the quarterly numbers", repo).hits[0].path == "shop/tax.py"
    qc.mine(tmp_path / "logs")
    assert leads(repo, REMEMBERED) == sound


def test_mining_nothing_new_leaves_the_memory_alone(mined, tmp_path):
    before = mined.stat().st_ino
    qc.mine(tmp_path / "logs")
    assert mined.stat().st_ino == before


def test_forgetting_removes_what_was_remembered(repo, mined, run_qc):
    for session in ("session-0", "session-2"):
        assert run_qc("forget", "--session", session, "--yes").returncode == 0
    assert b"ledger" not in mined.read_bytes() and b"mail" in mined.read_bytes()
    assert run_qc("forget", "--project", repo, "--yes").returncode == 0
    assert not mined.parent.exists() or os.listdir(mined.parent) == []


def test_ranking_imports_nothing_slow(repo, mined, git):
    git(repo, "init", "-q")
    code = (
        "import sys; known = set(sys.modules); import qc; qc.ask(sys.argv[1], sys.argv[2]);"
        "print(*set(sys.modules) - known)"
    )
    command = [sys.executable, "-c", code, f"fix it: {REMEMBERED}", repo]
    subprocess.check_output(command)
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "qc.answers.leads.ranking" in loaded
    assert not loaded & {"numpy", "sqlite3", "qc.safety.running.git", "qc.history.memory.builder"}
