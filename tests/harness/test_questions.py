import json

import pytest

from qc.base.errors import InputError
from qc.harness.boards.labelled import labelled_board
from tests.answers.converge.shop import SHOP

SIGNING = {"path": "shop/sessions.py", "lines": [14, 16]}


def board(tmp_path, root, *rows):
    (file := tmp_path / "rows.jsonl").write_text("".join(f"{json.dumps(it)}\n" for it in rows))
    return labelled_board(file, root, None, None, "index")


def test_each_kind_of_expectation_can_pass_and_fail(make_tree, git, tmp_path):
    root = make_tree(SHOP)
    for command in (["init"], ["add", "."], ["commit", "-m", "Open the shop"]):
        git(root, *command)
    head, payments = git(root, "rev-parse", "--short", "HEAD"), [{"path": "shop/payments.py"}]
    rows = [
        ("where is sign_cookie defined", {"first": [SIGNING]}, {"first": payments}),
        ("who calls it", {"all": [payments]}, {"all": [payments, [SIGNING]]}),
        ("did I mention partial refunds", {"within": ["docs/refunds.md"]}, {"within": ["a.md"]}),
        ("who last changed shop/retry.py", {"commit": [head]}, {"commit": ["0" * 12]}),
        ("did I ever mention zeppelins", "none", "model"),
    ]
    asked = [
        {"ask": ask, "expect": it, "cwd": "shop/api", "context": "That is `sign_cookie`."}
        for ask, *both in rows
        for it in both
    ]
    asked += [{"ask": "fix the shop", "expect": it} for it in ("model", "none")]
    scored = board(tmp_path, root, *asked)
    assert [it.verdict for it in scored.outcomes] == ["right", "wrong"] * 5 + ["left", "missed"]
    assert (scored.as_dict()["solved"], scored.as_dict()["precision"]) == (0.5, 0.5)


@pytest.mark.parametrize("expect", ["nothing", {}, {"first": []}, {"all": [1]}, {"frist": [1]}])
def test_a_bad_row_is_named(make_tree, tmp_path, expect):
    rows = [{"ask": "x", "expect": it} for it in ("none", expect)]
    with pytest.raises(InputError, match="line 2"):
        board(tmp_path, make_tree(SHOP), *rows)
