from pathlib import Path

import qc
from qc.answers.converge.question import parse_question
from qc.planning.model import model_path
from tests.logs import ClaudeLog

THINGS = [f"{verb}_{noun}" for verb in ("moor", "lift", "tow") for noun in "abcdefgh"]


def mine(tmp_path, wording, command):
    log = ClaudeLog()
    for thing in THINGS:
        log.prompt(wording.format(thing)).bash(command.format(thing), "Look").say("Done.")
    qc.mine(log.write(tmp_path))


def lookup(text):
    return parse_question(text).lookup


def test_a_habit_that_searches_settle_becomes_a_lookup(tmp_path):
    before = lookup("sniff out hoist_anchor for us")
    mine(tmp_path, "sniff out {} for us", "grep -rn {} .")
    assert before < 0.7 < lookup("sniff out hoist_anchor for us")
    assert lookup("rename hoist_anchor for us") < 0.3


def test_a_habit_that_leads_to_edits_stops_being_one(tmp_path):
    before = lookup("tests for hoist_anchor")
    mine(tmp_path, "tests for {}", "sed -i s/a/b/ tests/test_{}.py")
    assert lookup("tests for hoist_anchor") < 0.7 < before
    assert lookup("who calls hoist_anchor") > 0.9


def test_a_damaged_adjustment_is_ignored(tmp_path):
    before = lookup("tests for hoist_anchor")
    mine(tmp_path, "tests for {}", "sed -i s/a/b/ tests/test_{}.py")
    Path(model_path()).write_bytes(b"damaged")
    assert lookup("tests for hoist_anchor") == before
