import os

import pytest

import qc
from qc.answers.question.arguments import parse_arguments
from qc.answers.unix.dispatcher import content_words, dispatch_ops, enumerate_candidates
from qc.answers.unix.workspace import Limits, Workspace
from qc.base import ops
from qc.base.errors import InputError
from tests.toolsets import paste, replace_program

SHOP = {
    "src/retry.py": "RETRY_BUDGET = 3\n",
    "src/client.py": "from retry import RETRY_BUDGET\n" + "retry()\n" * 300,
    "src/api/routes.py": "def handle_refund():\n    retry()\n",
    "src/api/util.py": "pass\n",
    "src/util.py": "pass\n",
    "README.md": "See src/retry.py for the budget.\n",
}
READS = [ops.LIST_DIR, ops.SEARCH_TEXT, ops.FIND_FILE, ops.READ_FILE, ops.INSPECT]
both_forms = pytest.mark.parametrize("discriminating", [False, True])


@pytest.fixture
def shop(make_tree):
    return make_tree(SHOP)


def winner(root, intent, proposed, discriminating):
    return dispatch_ops(Workspace(root), intent, proposed, discriminating=discriminating).winner


def test_slots_are_content_words_less_verbs_and_filler():
    assert content_words(parse_arguments("where did we set the retry budget")) == [
        "retry",
        "budget",
    ]
    assert content_words(parse_arguments("please retry and fix checkout totals")) == ["totals"]


@both_forms
def test_first_law_a_command_that_ignores_the_intent_cannot_win(shop, discriminating):
    for intent in ("what is the budget", "the budget of ./", f"the budget of {shop}/"):
        found = dispatch_ops(Workspace(shop), intent, READS, discriminating=discriminating)
        assert found.winner.op == ops.SEARCH_TEXT
        assert ops.LIST_DIR not in {attempt.op for attempt in found.attempts}
    assert winner(shop, "what is here?", [ops.LIST_DIR], discriminating) is None
    assert winner(shop, "where is the zeppelin", READS, discriminating) is None

    listed = winner(shop, "what is in src/api", READS, discriminating)
    assert (listed.op, listed.paths) == (ops.LIST_DIR, ("src/api/routes.py", "src/api/util.py"))


def test_second_law_rank_decides_among_those_with_output_whatever_the_volume(shop):
    much, little = ops.SEARCH_TEXT, ops.FIND_FILE
    for proposed in ([much, little], [little, much]):
        found = dispatch_ops(Workspace(shop), "the retry", proposed, discriminating=False)
        assert {attempt.op: attempt.total for attempt in found.attempts} == {much: 4, little: 1}
        assert found.winner.op == proposed[0]
    assert winner(shop, "the budget", [little, much], False).op == much


@both_forms
def test_third_law_no_command_descends_into_what_is_left_out(make_tree, tools, discriminating):
    left_out = [
        "node_modules/a",
        "src/node_modules",
        "src/__pycache__",
        "out",
        "copy",
        "my [env]",
        "etc.",
    ]
    root = make_tree(
        SHOP
        | {f"{folder}/util.py": "retry\n" for folder in left_out}
        | {".gitignore": "/out/\netc.\n", "copy/CACHEDIR.TAG": "", "my [env]/pyvenv.cfg": ""}
        | {"src/out/util.py": "retry\n"}
    )
    found = dispatch_ops(Workspace(root), "the retry util", READS, discriminating=discriminating)
    assert {ops.SEARCH_TEXT, ops.FIND_FILE} <= {attempt.op for attempt in found.attempts}
    printed = "".join(paste(attempt.command, root) for attempt in found.attempts)
    assert "./src/out/util.py" in printed
    assert not [folder for folder in left_out if f"./{folder}/" in printed]
    assert all("-prune" in a.command for a in found.attempts if a.command.startswith("find"))


@pytest.mark.parametrize(
    ("intent", "op", "first"),
    [
        ("look at retry.py", ops.READ_FILE, "src/retry.py"),
        ("look at /home/me/shop/src/api/util.py", ops.READ_FILE, "src/api/util.py"),
        ("look at util.py", ops.FIND_FILE, "src/api/util.py"),
        ("the retry in handle_refund", ops.SEARCH_TEXT, "src/api/routes.py"),
        ("what are the routes", ops.READ_FILE, "src/api/routes.py"),
    ],
)
def test_the_discriminating_form_goes_by_type_and_narrowness(shop, tools, intent, op, first):
    found = dispatch_ops(Workspace(shop), intent, READS, discriminating=True)
    assert (found.winner.op, found.paths[0]) == (op, first)


@both_forms
def test_only_reads_are_started(shop, discriminating):
    intent = "delete src/retry.py and src/api, then commit the budget and the util"
    found = enumerate_candidates(
        Workspace(shop), intent, ops.OP_KINDS, discriminating=discriminating
    )
    assert {candidate.op for candidate in found} == set(READS)
    attempts = qc.dispatch(intent, shop, k=16, discriminating=discriminating).attempts
    assert {qc.classify(attempt.command).effect for attempt in attempts} == {"read"}


@both_forms
def test_secrets_are_neither_read_nor_listed(make_tree, tools, discriminating):
    key = "-----BEGIN " + "PRIVATE KEY-----\n" + "A" * 64 + "\nhunter\n"
    root = make_tree({"conf/.env": "hunter=2\n", "conf/hunter.txt": key, "conf/a.py": "pass\n"})
    intent = "the hunter in conf/.env conf/hunter.txt conf/ ../repo/conf/.env"
    found = qc.dispatch(intent, root, k=16, discriminating=discriminating)
    assert found.paths == ("conf/a.py",)
    assert not [a for a in found.attempts if a.op in (ops.READ_FILE, ops.INSPECT)]


def test_a_slow_command_is_killed_and_cannot_win(shop, plain_tools):
    replace_program(plain_tools, "sed", '$real "$@"; exec /bin/sleep 60')
    workspace = Workspace(shop, Limits(timeout=0.3))
    (attempt,) = dispatch_ops(
        workspace, "src/retry.py", [ops.READ_FILE], discriminating=True
    ).attempts
    assert (attempt.outcome, attempt.paths) == ("timed-out", ())


def test_bad_input_is_refused(shop):
    for intent, options in [(" ", {}), (None, {}), ("x", {"k": 0}), ("the retry", {"workers": 0})]:
        with pytest.raises(InputError):
            qc.dispatch(intent, shop, **options)
    with pytest.raises(InputError, match="not a folder"):
        qc.dispatch("x", os.path.join(shop, "absent"))
