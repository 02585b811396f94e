import itertools
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qc
from tests.answers.converge.shop import SHOP

CALLERS = {
    "shop/fees.py": "# The fee.\ndef late_fee(days):\n    return days * 2\n",
    "shop/api/bill.py": "def bill():\n    a = late_fee(1)\n    return late_fee(2)\n",
    "web/[id]/page.ts": "late_fee(3);\n",
    "web/fees.ts": "function late_fee(days) {}\n",
    "tests/test_fees.py": "def test_fee():\n    late_fee(4)\n",
}
each_engine = pytest.mark.parametrize("engine", ["index", "unix"])


def paths(answer):
    return {hit.path for hit in answer.hits}


@each_engine
@pytest.mark.parametrize(
    ("intent", "span"),
    [
        ("where is sign_cookie defined", ("sign_cookie", "function", 14, 16)),
        ("where do we sign the session cookie?", ("sign_cookie", "function", 14, 16)),
        ("who calls load_secret", ("sign_cookie", "function", 14, 16)),
        ("shop/sessions.py:8", ("load_secret", "function", 6, 11)),
        ("shop/sessions.py:2-3", (None, None, 2, 3)),
        ("shop/sessions.py:15-99", ("sign_cookie", "function", 15, 16)),
    ],
)
def test_a_hit_has_its_symbol_and_on_request_its_source(make_tree, engine, intent, span):
    ask = qc.Compiler(make_tree(SHOP), engine=engine).ask
    plain, hit = ask(intent).hits[0], ask(intent, code=True).hits[0]
    assert (hit.symbol, hit.kind, hit.start, hit.end) == span
    assert hit.code == "\n".join(SHOP[hit.path].split("\n")[hit.start - 1 : hit.end])
    assert plain == hit.replace(code=None)


@each_engine
@pytest.mark.parametrize(
    ("ending", "options", "expected"),
    [
        ("", {"no_tests": True}, {"shop/api/bill.py", "web/[id]/page.ts"}),
        (", not in tests", {}, {"shop/api/bill.py", "web/[id]/page.ts"}),
        (" outside shop/api", {}, {"tests/test_fees.py", "web/[id]/page.ts"}),
        (" in tests", {}, {"tests/test_fees.py"}),
        ("", {"path": "./shop/"}, {"shop/api/bill.py"}),
        ("", {"path": "web/[id]"}, {"web/[id]/page.ts"}),
        ("", {"path": ["*.py", "!tests"]}, {"shop/api/bill.py"}),
    ],
)
def test_a_scope_chooses_the_files(make_tree, engine, ending, options, expected):
    answer = qc.Compiler(make_tree(CALLERS), engine=engine).ask(
        f"who calls late_fee{ending}", **options
    )
    assert (answer.status, paths(answer), answer.total) == ("converged", expected, len(expected))


@each_engine
@pytest.mark.parametrize("intent", ["where do we refund an order", "fix the refund of an order"])
def test_ranked_files_and_leads_keep_to_the_paths_even_just_after_an_edit(
    make_tree, engine, intent
):
    ask = qc.Compiler(make_tree(SHOP), engine=engine).ask
    assert "tests/test_payments.py" in paths(ask(intent))
    make_tree({"tests/test_new.py": "def test_refund_order(): pass\n"})
    assert "shop/payments.py" in (found := paths(ask(intent, no_tests=True)))
    assert not any(path.startswith("tests/") for path in found)
    assert paths(ask(intent, path="*.md")) <= {"CHANGES.md", "docs/refunds.md"}


@pytest.mark.parametrize("path", ["", "!", 3, ["a", None], "a\nb"])
def test_a_bad_glob_is_refused(make_tree, path):
    with pytest.raises(qc.QcError, match="must be a glob"):
        qc.ask("late_fee", make_tree(CALLERS), path=path)


@each_engine
def test_all_lifts_both_limits(make_tree, engine):
    files = {f"f{n}.py": "late_fee()\n" * 7 + "# late_fee\n" for n in range(12)}
    ask = qc.Compiler(make_tree(files), engine=engine).ask
    capped = ask("who calls late_fee")
    assert (len(capped.hits), capped.total) == (10 * 5, 12)
    assert len(ask("who calls late_fee", all=True).hits) == 12 * 7
    for intent in ("late_fee", "where is `late_fee`?", 'grep "late_fee"'):
        assert len(ask(intent, all=True).hits) == 12 * 8


def test_all_finds_exactly_the_lines_of_a_whole_word_scan(make_tree, backend):
    words = ["fee", "Fee", "fees", "late_fee", "lateFee", "_", "x1", "é", "the", "7", "a" * 130]
    pieces = st.sampled_from([*words, " ", " ", ".", "-", "(", "$", "#", "//", "→", "\t"])
    lines = st.lists(pieces, max_size=8).map("".join)
    names = st.sampled_from(["a.py", "b.js", "c.md", "tests/d.go", "e.json", "f"])
    count = itertools.count()

    @settings(max_examples=25)
    @given(
        st.dictionaries(names, st.lists(lines, max_size=8), min_size=1, max_size=4),
        st.lists(st.lists(pieces, min_size=1, max_size=3).map("".join), min_size=1, max_size=3),
    )
    def check(files, texts):
        tree = make_tree({path: "\n".join(it) for path, it in files.items()}, f"t{next(count)}")
        ask = qc.Compiler(tree).ask
        for text in filter(None, map(str.strip, [*texts, "fee"])):
            before, after = (bool(re.match(r"\w", edge)) for edge in (text[0], text[-1]))
            pattern = r"(?<!\w)" * before + re.escape(text) + r"(?!\w)" * after
            numbered = [(path, *it) for path in files for it in enumerate(files[path], 1)]
            expected = [(path, n) for path, n, line in numbered if re.search(pattern, line)]
            answer = ask(f'"{text}"' if len(text) < 290 else text, all=True)
            assert sorted((hit.path, hit.line) for hit in answer.hits) == sorted(expected)
            assert answer.total == len({path for path, _ in expected})

    check()


def test_the_command_line_has_the_same_options(make_tree, run_qc):
    root = make_tree(CALLERS)
    flags = ["--no-tests", "--path", "*.py", "--code", "--all"]
    printed = json.loads(run_qc("ask", "late_fee", *flags, "--json", cwd=root).stdout)
    answer = qc.ask("late_fee", root, no_tests=True, path="*.py", code=True, all=True)
    assert printed["hits"] == [hit.as_dict() for hit in answer.hits]
    assert run_qc("ask", "who calls late_fee", *flags, cwd=root).stdout.splitlines() == [
        "shop/api/bill.py:1-3 function bill",
        "1-def bill():",
        "2:    a = late_fee(1)",
        "3:    return late_fee(2)",
    ]
    done = run_qc("ask", "who calls late_fee", "--vimgrep", "--context", "3", cwd=root)
    assert "shop/api/bill.py:2:9:a = late_fee(1)\n" in done.stdout and "use --code" in done.stderr


@each_engine
def test_a_stall_in_a_subfolder_says_so(make_tree, engine):
    root = make_tree(CALLERS | {".git/HEAD": ""})
    answer = qc.Compiler(root / "shop/api", engine=engine).ask("where is late_fee defined")
    assert answer.status == "stalled" and "only the subfolder shop/api/" in answer.reason
    assert "subfolder" not in qc.ask("where is early_fee defined", root).reason


@pytest.mark.parametrize(
    "intent", ["where are orders listed", "list_orders", "who calls paginate", "orders.py"]
)
def test_files_probabilities_never_sum_above_one(make_tree, intent):
    chances = {hit.path: hit.probability for hit in qc.ask(intent, make_tree(SHOP)).hits}
    assert len(chances) > 1 and sum(chances.values()) <= 1
