import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import qc
from tests.answers.converge.shop import SHOP

ANSWERED = [
    ("where do we sign the session cookie?", "locate", "shop/sessions.py", 14),
    ("where is RetryPolicy defined", "define", "shop/retry.py", 8),
    ("the retry policy class", "define", "shop/retry.py", 8),
    ("RetryPolicy.wait", "define", "shop/retry.py", 9),
    ("who calls sign_cookie", "callers", "shop/payments.py", 9),
    ("shop/payments.py", None, "shop/payments.py", 1),
    ("open release.yml", "find", ".github/workflows/release.yml", 1),
    ("open the checkout template", "find", "shop/templates/checkout.html", 1),
    ("show me the changelog", "find", "CHANGES.md", 1),
    ("where is SHOP_SECRET_KEY read", None, "shop/sessions.py", 8),
    (
        'where does "card 4417 was declined by the issuing bank" come from',
        "match",
        "shop/payments.py",
        8,
    ),
    (
        "find the message The session is unavailable without a secret key",
        None,
        "shop/sessions.py",
        10,
    ),
    (
        "card '4417' was declined by the issuing bank - where does this come from",
        "match",
        "shop/payments.py",
        8,
    ),
    ("where are refunds tested", None, "tests/test_payments.py", 4),
    ("where do the docs explain partial refunds", None, "docs/refunds.md", 5),
    ("where is list_orders defined under shop/api", "define", "shop/api/orders.py", 1),
    ("where is refund_ordre defined", "define", "shop/payments.py", 12),
]


@pytest.fixture
def shop(make_tree):
    return make_tree(SHOP)


@pytest.mark.parametrize(("intent", "operator", "path", "line"), ANSWERED)
def test_the_first_hit_is_the_line_that_was_wanted(shop, intent, operator, path, line):
    answer = qc.ask(intent, shop)
    assert (answer.status, answer.hits[0].path, answer.hits[0].line) == ("converged", path, line)
    assert answer.hits[0].text == SHOP[path].split("\n")[line - 1].strip()
    assert operator in (None, answer.trace[0].operator)


@pytest.mark.parametrize(
    "intent",
    [
        "where is KafkaConsumer defined",
        "where is RetryPolicy2 defined",
        "where do we send the invoice by email",
        'where does "the cookie was declined twice today" come from',
        "open shop/kafka.py",
        "open shop/billing/retry.py",
    ],
)
def test_a_thing_that_the_repository_lacks_is_not_answered(shop, intent):
    answer = qc.ask(intent, shop)
    assert answer.status == "stalled" and answer.reason


@pytest.mark.parametrize(
    "intent", ["where is RetryPolicy not used", "who doesn't call sign_cookie"]
)
def test_a_negated_question_is_not_answered_as_its_opposite(shop, intent):
    assert qc.Compiler(shop, threshold=0.35).ask(intent).status != "converged"


def test_a_question_mark_costs_no_confidence(shop):
    plain, marked = (qc.ask(f"where is RetryPolicy defined{mark}", shop) for mark in ("", "?"))
    assert marked.confidence == pytest.approx(plain.confidence, abs=0.05)


def test_a_tie_is_not_answered(shop):
    answer = qc.ask("where is list_orders defined", shop)
    assert {hit.path for hit in answer.hits} == {"shop/api/orders.py", "shop/admin/orders.py"}
    assert answer.status == "stalled"


def test_a_request_for_work_gets_leads_and_no_answer(shop):
    answer = qc.ask("make the retry policy wait longer after each attempt and add a test", shop)
    assert (answer.status, answer.reason) == ("deferred", "not a lookup")
    assert answer.hits[0].path == "shop/retry.py" and 0 < answer.hits[0].probability < 1


def test_the_back_ends_give_the_same_answers(shop, monkeypatch, tmp_path):
    def answers(backend):
        monkeypatch.setenv("QC_BACKEND", backend)
        monkeypatch.setenv("QC_HOME", str(tmp_path / backend))
        intents = [row[0] for row in ANSWERED] + [
            "fix the refund total",
            "where is zebra",
        ]
        return [qc.ask(intent, shop) for intent in intents]

    assert answers("native") == answers("python")


def test_the_threshold_decides_convergence_and_nothing_else(shop, run_qc):
    intent = "where do we sign the session cookie?"
    loose, strict = (qc.Compiler(shop, threshold=t).ask(intent) for t in (0, 1))
    assert (loose.status, loose.hits) == ("converged", strict.hits) and strict.status != "converged"
    assert run_qc("config", "threshold", "1").returncode == 0
    assert qc.ask(intent, shop).status == strict.status


def test_the_limit_counts_files_and_leaves_the_verdict_alone(shop):
    one, many = (qc.Compiler(shop).ask("where do we refund an order", limit) for limit in (1, 50))
    assert {hit.path for hit in one.hits} == {many.hits[0].path}
    assert (one.status, one.total) == (many.status, many.total)
    assert one.confidence == pytest.approx(many.confidence, abs=0.02)
    assert len({hit.path for hit in many.hits}) == many.total > 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("  ",), "empty"),
        ((None,), "must be a string"),
        (("x" * 1_000_001,), "shorten it"),
        (("where", 0), "limit"),
        (("where", "3"), "limit"),
        (("where", 3, 7), "context"),
    ],
)
def test_bad_arguments_are_refused_by_name(shop, arguments, cause):
    with pytest.raises(qc.QcError, match=cause):
        qc.Compiler(shop).ask(*arguments)


def test_an_edit_shows_in_the_next_answer_even_with_the_same_size_and_time(shop):
    compiler, file = qc.Compiler(shop), shop / "shop/payments.py"
    assert compiler.ask("where is charge_card defined").hits[0].line == 5
    before = file.stat()
    file.write_text(SHOP["shop/payments.py"].replace("charge_card", "settle_bill"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert compiler.ask("where is settle_bill defined").hits[0].text.startswith("def settle_bill")
    assert compiler.ask("where is charge_card defined").status == "stalled"


def test_threads_share_a_compiler_while_the_tree_changes(shop):
    compiler = qc.Compiler(shop)

    def edit_and_ask(number):
        (shop / f"job{number}.py").write_text(f"def run_job{number}():\n    pass\n")
        return compiler.ask(f"where is run_job{number} defined").hits[0].path

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(edit_and_ask, range(24))) == [f"job{n}.py" for n in range(24)]


@pytest.mark.parametrize(
    ("intent", "path", "content", "line", "text"),
    [
        (
            "where is brew_cafe defined",
            "a b/[x] café.py",
            "# é\r\ndef brew_cafe(): 'é'".encode("latin-1"),
            2,
            "def brew_cafe(): 'é'",
        ),
        (
            "where is wide_name defined",
            "-wide.py",
            "\n\ndef wide_name(): pass\n".encode("utf-16"),
            3,
            "def wide_name(): pass",
        ),
        (
            "where is after_return defined",
            os.fsdecode(b"\xff.py"),
            b"x = 'one\rtwo\fthree'\ndef after_return(): pass\n",
            2,
            "def after_return(): pass",
        ),
        ("订单退款在哪里", "zh.md", "# 简介\n\n## 订单退款\n", 3, "## 订单退款"),
        ("在庫の確認はどこですか", "ja.py", "x = 1\n# 在庫の確認\n", 2, "# 在庫の確認"),
        ("where is возврат заказа", "ru.md", "Текст\n\nВозврат заказа\n", 3, "Возврат заказа"),
    ],
)
def test_other_encodings_scripts_and_names(make_tree, backend, intent, path, content, line, text):
    hit = qc.ask(intent, make_tree(SHOP | {path: content})).hits[0]
    assert (hit.path, hit.line, hit.text) == (path, line, text)


def test_a_secret_file_is_never_shown(make_tree):
    shop = make_tree(SHOP | {".env": "STRIPE_TOKEN=hunter2\n"})
    for intent in ("open .env", "./.env", "where is STRIPE_TOKEN", 'grep "hunter2"'):
        assert ".env" not in [hit.path for hit in qc.ask(intent, shop).hits]


def test_an_empty_tree_and_an_empty_file(make_tree, shop):
    assert qc.ask("where is anything", make_tree({}, "empty")).hits == ()
    assert all(hit.text == "" for hit in qc.ask("open shop/__init__.py", shop).hits[:1])


@pytest.mark.parametrize("engine", ["index", "unix"])
@pytest.mark.parametrize(
    ("intent", "line"),
    [
        ("where is refund_order defined in shop/payments.py", 12),
        ("who calls sign_cookie in shop/payments.py", 9),
        ("where is the shop refund in shop/payments.py", 12),
        ("show shop/payments.py:7", 7),
        ("open payments.py#L13", 13),
        ("show shop/payments.py:14", 1),
    ],
)
def test_a_named_file_is_shown_at_the_place_that_was_asked_for(make_tree, engine, intent, line):
    first = qc.Compiler(make_tree(SHOP), engine=engine).ask(intent).hits[0]
    assert (first.path, first.line) == ("shop/payments.py", line)


@pytest.mark.parametrize(
    ("intent", "cause"),
    [
        ("where is charge_card defined in shop/retry.py", "but at shop/payments.py:5"),
        ("where is RetryPolicy defined in shop/payments.py", "but at shop/retry.py:8"),
        ("where is charge_card defined in sessions.py", "not defined in sessions.py"),
        ("where is charge_card defined under docs/", "not defined in docs"),
    ],
)
def test_a_thing_that_is_elsewhere_than_was_asked_is_not_answered(shop, intent, cause):
    answer = qc.ask(intent, shop)
    assert answer.status == "stalled" and cause in answer.reason


@pytest.mark.parametrize("filler", ["lorem ipsum ", "日本語の文 "])
@pytest.mark.parametrize("intent", ['"the flux capacitor overheated"', "where is the capacitor"])
def test_a_long_line_is_shown_around_its_match(make_tree, backend, filler, intent):
    root = make_tree({"notes.txt": f"{filler * 500}the flux capacitor overheated {filler * 500}"})
    text = qc.ask(intent, root).hits[0].text
    assert "flux capacitor overheated" in text and text[0] == text[-1] == "…" and len(text) == 202


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_the_total_counts_matches_beyond_those_that_were_read(make_tree, engine):
    root = make_tree({f"job{n}.py": 'log("the disk is nearly full")\n' for n in range(90)})
    assert qc.Compiler(root, engine=engine).ask('"the disk is nearly full"').total == 90


def test_no_threshold_makes_an_answer_of_a_file_without_a_line(make_tree):
    asked = qc.Compiler(make_tree(SHOP), threshold=0)
    assert asked.ask("who calls refund_order in shop/retry.py").status == "stalled"


def test_a_repository_is_named_by_a_path_of_any_type(make_tree):
    assert qc.ask("RetryPolicy", os.fsencode(make_tree(SHOP))).hits
    with pytest.raises(qc.QcError, match="folder's path"):
        qc.ask("RetryPolicy", None)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("shop/api", "is a folder"),
        ("node_modules/retry.js", "left out"),
        ("shop/cart.py", "no file"),
    ],
)
def test_the_reason_tells_what_a_typed_path_is(make_tree, path, cause):
    root = make_tree(SHOP | {"node_modules/retry.js": "wait()"})
    assert cause in qc.ask(f"open {path}", root).reason


def test_a_british_spelling_finds_the_american_name(make_tree):
    source = "def remote():\n    return git('remote url')\n\n\ndef normalize_url(url):\n    pass\n"
    answer = qc.ask("logic that normalises urls", make_tree(SHOP | {"shop/git.py": source}))
    assert answer.hits[0].symbol == "normalize_url"


def test_tests_that_are_only_the_subject_are_not_asked_for(make_tree):
    files = {
        "runner/rerun.py": "def rerun_failed_tests(report):\n    return report.failed\n",
        "tests/test_rerun.py": "def test_rerun_failed(report):\n    assert report.failed\n",
    }
    answer = qc.ask("where do we rerun failed tests", make_tree(SHOP | files))
    assert answer.hits[0].path == "runner/rerun.py"


def test_a_mention_keeps_to_a_place_that_is_named_in_words(make_tree):
    root = make_tree(SHOP | {"docs/currency.md": "# Currency\n\nEach currency is kept.\n"})
    answer = qc.ask("where did I mention currency in the release history", root)
    assert answer.status == "converged" and {hit.path for hit in answer.hits} == {"CHANGES.md"}
    assert qc.ask("where did I mention currency in the onboarding deck", root).status != "converged"


def test_swapped_letters_near_a_word_s_end_are_mended(make_tree):
    files = {"stats.py": "def detect_outliers(rows):\n    pass\n", "build.py": "outdir = 'b'\n"}
    assert qc.ask("how are outlires detected", make_tree(files)).hits[0].path == "stats.py"


def test_a_sure_page_is_given_only_with_others_that_have_its_subject(make_tree):
    answer = qc.ask("where do the docs cover partial refunds", make_tree(SHOP))
    assert answer.status == "converged" and {hit.path for hit in answer.hits} == {"docs/refunds.md"}


def test_a_fixme_comes_before_other_mentions(make_tree):
    files = {"docs/dns.md": "# Sockets\n\nSockets.\n", "net.py": "# FIXME: sockets have no host\n"}
    assert (
        qc.ask("where did I leave a fixme about sockets", make_tree(files)).hits[0].path == "net.py"
    )


def test_the_supported_node_is_the_manifest_s(make_tree):
    root = make_tree({".nvmrc": "24\n", "package.json": '{"engines": {"node": ">=20"}}'})
    assert qc.ask("what is the minimum node version", root).hits[0].path == "package.json"


def test_a_rare_name_that_is_there_rules_out_never(make_tree):
    root = make_tree({"notes.md": "Brewer, 2000: partitions happen.\n"})
    answer = qc.ask("where did I mention the Brewer paper", root)
    assert not answer.absent and answer.hits[0].path == "notes.md"


def test_a_text_that_only_a_test_has_is_not_the_code_for_it(make_tree):
    files = {"tests/test_http.py": 'def test_go_on():\n    send("Expect: 100-continue")\n'}
    answer = qc.ask("code that answers `Expect: 100-continue`", make_tree(SHOP | files))
    assert answer.status != "converged" and answer.hits[0].path == "tests/test_http.py"


def test_the_value_of_a_name_that_is_nowhere_is_absent(make_tree):
    assert qc.ask("value of SHOP_TELEMETRY_URL", make_tree(SHOP)).absent


def test_a_constant_is_not_taken_for_an_environment_variable(make_tree):
    files = {
        "src/Yard.java": "class Yard {\n    static final int MAX_STACK_HEIGHT = 6;\n}\n",
        "src/Run.java": "class Run {\n    int go() {\n        return Yard.MAX_STACK_HEIGHT;\n}}\n",
    }
    answer = qc.ask("where is MAX_STACK_HEIGHT defined", make_tree(files))
    assert answer.confidence > 0.8 and answer.hits[0].path == "src/Yard.java"


@pytest.mark.parametrize(
    "intent",
    [
        'Task "biuld" does not exist',
        'task: Task "biuld" does not exist -- where is this error defined',
        'where does "biuld" is up to date come from',
        'variable "SHIP_MODE" is required, where is this error raised',
    ],
)
def test_a_message_is_not_absent_for_the_value_that_was_filled_into_it(make_tree, intent):
    forms = ("Task %r does not exist", "%r is up to date", "variable %r is required")
    root = make_tree({"run.py": "".join(f"fail({form!r} % name)\n" for form in forms)})
    assert not qc.ask(intent, root).absent
    assert qc.ask('where is "biuld" printed', root).absent


def test_a_constant_that_a_message_names_is_not_taken_for_a_variable(make_tree):
    files = {
        "Token.java": "enum Token {\n  END_ARRAY,\n}\n",
        "Reader.java": 'class Reader {\n  void end() {\n    fail("END_ARRAY");\n  }\n}\n',
    }
    answer = qc.ask("where is END_ARRAY defined", make_tree(files))
    assert answer.status == "converged"
    assert (answer.hits[0].path, answer.hits[0].line) == ("Token.java", 2)
