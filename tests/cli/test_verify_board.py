import json
import shutil
from datetime import UTC, datetime

import pytest

import qc
from qc.cli.main import main
from tests.logs import START, ClaudeLog

FILES = {
    "shop/cart.py": "def cart_total(items):\n    return sum(items)\n",
    "shop/refunds.py": "from shop.cart import cart_total\n\n\ndef pay_back():\n    pass\n",
    "README.md": "The cart is in cart.py.\n",
}
SESSIONS = 5


@pytest.fixture
def shop(make_tree, git, tmp_path):
    """In each session: a read of a named file, a search, and a commit, which is not scored."""
    root = make_tree(FILES)
    when = datetime.fromtimestamp(START - 100, UTC).isoformat()
    git(root, "init", "-q")
    git(root, "add", ".")
    git(root, "commit", "-qm", "Start", env={"GIT_COMMITTER_DATE": when})
    for n in range(SESSIONS):
        log = ClaudeLog(root, f"session-{n}", START + 100 * n)
        log.prompt("explain cart.py").read("shop/cart.py").say("Done.")
        log.prompt("where is pay_back defined").grep("pay_back").read("shop/refunds.py").say(
            "Here."
        )
        log.prompt("commit it").bash("git commit -m x").say("Done.")
        log.write(tmp_path / "logs")
    qc.mine([tmp_path / "logs"])
    return root


def board(capsys, *options):
    assert main(["eval", "verify", "--json", *options]) == 0
    found = json.loads(capsys.readouterr().out)
    return found, {row["name"]: row for row in found["verify"]}


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_each_contender_is_scored_by_label_and_by_result(shop, capsys, engine):
    found, rows = board(capsys, "--engine", engine)
    assert found["labels"] == {"read-file": SESSIONS, "search-text": SESSIONS, "find-file": 0}
    assert (rows["verb-arity"]["correct"], rows["verb-arity"]["hit_at_1"]) == (1.0, None)
    plain, discriminating = rows["plain dispatcher"], rows["discriminating dispatcher"]
    assert (plain["correct"], plain["hit_at_1"]) == (0.5, 0.5)
    assert (discriminating["correct"], discriminating["hit_at_1"]) == (1.0, 1.0)
    assert rows["kernel"]["hit_at_5"] == 1.0
    assert found["kernel"]["converged"] == rows["kernel"]["coverage"] * found["pairs"] >= SESSIONS


def test_the_past_is_replayed_only_when_asked(shop, capsys):
    shutil.rmtree(shop / "shop")
    assert board(capsys)[0]["with_files"] == 0
    found, rows = board(capsys, "--past")
    assert (found["with_files"], rows["discriminating dispatcher"]["hit_at_1"]) == (10, 1.0)
    assert main(["eval", "verify", "--past"]) == 0
    assert "on the 10 that led to a file" in capsys.readouterr().out


def test_what_cannot_be_run_is_explained(shop, capsys):
    assert main(["eval", "verify", "--deadline", "1e-9"]) == 2
    assert "10: out of time" in capsys.readouterr().err
    shutil.rmtree(shop)
    assert main(["eval", "verify"]) == 2
    assert "qc mine --map" in capsys.readouterr().err
