import json
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import qc
from qc.cli.main import main
from tests.logs import START, ClaudeLog
from tests.mining import kept_bytes, mine

SCRIPTS = [
    "abcXYZ019",
    "éÅßñü",
    "привЕТ",
    "Σίσυς",
    "重试策略",
    "リトライ",
    "재시도",
    "ลองใหม่",
    "हिन्दी",
    "مرحب",
]


def prompts(words, **options):
    return [found.pair.intent for found in qc.search_history(words, **options)]


@pytest.fixture
def history():
    shop = ClaudeLog("/work/shop", "session-1").prompt("add a rate limit to the café API")
    shop.bash("redis-cli monitor").read("src/throttle.py").prompt("limit the rate of retries")
    blog = ClaudeLog("/work/blog", "session-2", START + 99).prompt("NOT this OR that: near(a)")
    mine(shop, blog.read("limit.md").prompt("修改重试策略的默认值"))


def test_every_prompt_that_holds_a_word_is_found():
    word = st.sampled_from(SCRIPTS).flatmap(lambda script: st.text(script, min_size=1, max_size=5))

    @given(st.lists(st.lists(word, min_size=1, max_size=4), min_size=1, max_size=4), st.data())
    def check(sentences, data):
        shutil.rmtree(os.environ["QC_HOME"], ignore_errors=True)
        log = ClaudeLog()
        texts = [data.draw(st.sampled_from([" ", ", ", "/", "\n"])).join(s) for s in sentences]
        for text in texts:
            log.prompt(f"see {text}")
        mine(log)
        sought = data.draw(st.sampled_from([each for words in sentences for each in words]))
        holders = {f"see {t}" for t, s in zip(texts, sentences, strict=True) if sought in s}
        assert holders <= set(prompts(sought))

    check()


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ('"rate limit"', ["add a rate limit to the café API"]),
        ("retr* RATE", ["limit the rate of retries"]),
        ("retr", []),
        ("cafe\u0301", ["add a rate limit to the café API"]),
        ("重试", ["修改重试策略的默认值"]),
        ("试重", []),
        ("NOT this", ["NOT this OR that: near(a)"]),
        ('near(a) OR "', ["NOT this OR that: near(a)"]),
        ("prompt:limit", []),
    ],
)
def test_phrases_and_prefixes_count_and_nothing_else_is_syntax(history, words, expected):
    assert prompts(words) == expected


def test_commands_and_files_are_found_with_their_text(history):
    found = [qc.search_history(words)[0] for words in ("redis-cli", "throttle.py")]
    assert [(it.source, it.text) for it in found] == [
        ("command", "redis-cli monitor"),
        ("file", "src/throttle.py"),
    ]
    assert found[0].resume == "claude --resume session-1"


def test_a_prompt_outranks_a_file_and_a_project_confines(history):
    assert [found.source for found in qc.search_history("limit")] == ["prompt", "prompt", "file"]
    assert prompts("limit", project="blog") == ["NOT this OR that: near(a)"]


def test_a_long_prompt_is_shown_around_the_match():
    mine(ClaudeLog().prompt("filler " * 300 + "the zebra crossing " + "filler " * 300))
    (found,) = qc.search_history("zebra")
    assert "zebra crossing" in found.text and len(found.text) < 200


def test_a_pair_that_grows_is_found_by_its_new_calls():
    log = ClaudeLog().prompt("go").bash("make lint")
    mine(log)
    mine(log.bash("make zebra"), ClaudeLog(time=log.time, sidechain=True).read("okapi.py"))
    assert prompts("lint") == prompts("zebra") == prompts("okapi") == ["go"]


@pytest.mark.parametrize("words", ["", " * ", '""', None])
def test_a_search_without_a_word_is_refused(words):
    with pytest.raises(qc.InputError, match="no word"):
        qc.search_history(words)


def test_what_is_forgotten_is_gone_from_the_search(history, run_qc):
    assert run_qc("forget", "--session", "session-1", "--yes").returncode == 0
    assert prompts("limit") == ["NOT this OR that: near(a)"]
    assert not any(word in kept_bytes() for word in (b"throttle", b"retries", b"monitor"))


def test_the_command_shows_the_match_its_files_and_how_to_resume(history, run_qc):
    shown = run_qc("audit", "--search", "redis-cli").stdout
    for part in ("add a rate limit", "redis-cli monitor", "src/throttle.py", "--resume session-1"):
        assert part in shown
    done = run_qc("audit", "--search", "limit", "--limit", "1", "--json")
    assert json.loads(done.stdout)["source"] == "prompt" and "raise --limit" in done.stderr


def test_partial_matches_are_offered_to_people_only(history, run_qc):
    words = ("--search", "the", "redis", "limit", "zebra")
    heading, *lines = run_qc("audit", *words).stdout.splitlines()
    assert "partial matches" in heading
    assert "café API" in lines[0]
    lacking = [line.split(None, 1)[1] for line in lines if line.startswith("    lacks:")]
    assert lacking == ["zebra", "redis, zebra", "redis, zebra"]
    assert run_qc("audit", *words, "--json").stdout == ""
    assert prompts("redis limit zebra") == []


def test_partial_matches_obey_the_filters_and_need_a_telling_word(history, capsys):
    def shown(*arguments):
        assert main(["audit", "--search", *arguments]) == 0
        return capsys.readouterr().out

    assert "café API" in shown('"limit rate"', "--limit", "2")
    assert "shop" not in shown("limit", "zebra", "--project", "blog")
    assert "partial" not in shown("redis", "limit")
    assert shown("the", "zebra") == shown("redis", "zebra", "--op", "edit") == ""
