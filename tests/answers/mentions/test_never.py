"""When qc may say that something was never mentioned, and what it says otherwise."""

import pytest

from qc.answers.mentions import absent_text
from qc.answers.relations.scope import Scope

NOTES = {
    "forms.md": "An event fires. Listen for the event on the page.\nThe source is in forms.js.\n",
    "ops.md": "We watch it in Grafana. The bus leaves at noon. That is one factor.\n\n"
    "Consumer lag is low. Our pricing is flat. Each call is idempotent.\n",
    "billing.md": "Billing will move to the new ledger once the old invoices are paid.\n\n"
    "A customer pays monthly. Lifetime value matters. The statement is short.\n",
    "code.py": "send(event, source)\n",
}
each_engine = pytest.mark.parametrize("engine", ["index", "unix"])


@each_engine
def test_a_name_or_a_term_that_is_nowhere_is_absent(asker, engine):
    ask = asker(NOTES, engine)
    for topic in (
        "kafka",
        "the flywheel idea",
        "event sourcing",
        "bus factor",
        "kafka consumer lag",
        "net promoter score",
        "moving the payroll to Stripe",
        "teaching parrots to whistle sea shanties",
    ):
        finding = ask(topic)
        assert finding.absent and finding.confidence >= 0.8 and not finding.hits, finding
    assert ask("the old ledger is closed for good", is_quoted=True).absent


@each_engine
def test_what_may_have_been_said_in_other_words_is_left_unsure(asker, engine):
    ask = asker(NOTES, engine)
    for topic, first in (
        ("ledger billing", "billing.md"),
        ("migrating billing to the new ledger", "billing.md"),
        ("customer lifetime value", "billing.md"),
        ("grafana dashboards", "ops.md"),
        ("pricing strategy", "ops.md"),
        ("state", "billing.md"),
        ("pricing is odd or short", None),
        ("when a customer leaves the page", None),
    ):
        finding = ask(topic)
        assert not finding.absent and finding.confidence <= 0.5, finding
        assert next((hit.path for hit in finding.hits), None) == first


@each_engine
def test_never_comes_with_a_near_spelling(asker, engine):
    ask = asker(NOTES | {"trip.md": "A café.\n"}, engine)
    for topic, near in ("idempotnet", '"idempotent", at ops.md:3'), ("cafe", '"café", at trip.md'):
        assert ask(topic).absent and f"the nearest spelling is {near}" in ask(topic).reason
    assert ask("idempotnet").confidence < ask("kafka").confidence
    assert "spelling" not in ask("kafka").reason


def test_a_file_that_is_only_named_after_it_is_a_mention(asker):
    finding = asker({"notes/tide-tables.md": "High water is at noon.\n"})("tide table")
    assert [hit.path for hit in finding.hits] == ["notes/tide-tables.md"] and not finding.absent


@each_engine
def test_a_skipped_file_that_has_it_prevents_never(asker, engine):
    ask = asker(
        {"a.md": "Hello.\n", "api.go": "// Code generated. DO NOT EDIT.\n// Tide\n// Tables\n"},
        engine,
    )
    finding = ask("tide table")
    assert not finding.absent and finding.confidence == 0 and "api.go (generated)" in finding.reason
    assert ask("kafka").absent


def test_a_sparse_checkout_prevents_never_unless_it_lacks_only_images(asker, make_tree, git):
    root = make_tree({"a.md": "Hello.\n", "art/a.png": b"\x89PNG\0", "far/b.md": "Kafka\n"})
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Work"]):
        git(root, *command)
    git(root, "sparse-checkout", "set", "--no-cone", "/*", "!/art/")
    assert asker({})("pulsar").absent
    git(root, "sparse-checkout", "set", "--no-cone", "/*", "!/far/")
    assert not asker({})("kafka").absent


def test_never_is_said_of_the_scope_alone(asker):
    ask = asker({"docs/a.md": "Hello.\n", "src/a.py": "# Kafka\n"})
    finding = ask("kafka", scope=Scope(within="docs"))
    assert finding.absent and "in docs" in finding.reason
    assert not ask("kafka", scope=Scope(within="dcos")).absent


def test_a_search_that_runs_out_of_time_claims_nothing(asker):
    finding = asker(NOTES)("grafana", deadline=0)
    assert not finding.absent and finding.confidence == 0 and "cut short" in finding.reason


@each_engine
def test_no_denied_or_secret_path_or_value_is_told(asker, engine):
    files = {
        "private/deal.md": "The Zanzibar merger.\n",
        "private/timbuktu.md": "Hello.\n",
        ".env": "REGION=patagonia\n",
        "app.yaml": "password: swordfishes\n",
    }
    ask = asker(files, engine, allow=lambda path: not path.startswith("private/"))
    for topic in "zanzibar", "merger zanzibar", "timbuktu", "patagonia":
        finding = ask(topic)
        assert not (finding.absent or finding.hits or finding.total)
        assert "private" not in str(finding) and ".env" not in str(finding)
    for topic in "zanzibra", "swordfashes":
        assert "spelling" not in ask(topic).reason


MESSAGES = {
    "app.py": 'raise OSError(f"cannot open {path}: {why}")\n'
    'fail("%s is required" % field)\n'
    'log("the ledger was closed before "\n    "all its invoices were paid")\n'
    "fail(\"'%s' references '%s.%s', which has not been\")\n"
    'warn("invalid " + kind)\n',
    "gen.go": '// Code generated. DO NOT EDIT.\nerrorf("quota of %d requests exceeded", n)\n',
    "notes.md": "The reactor is a pattern. A core is not a thread.\n",
}


@each_engine
def test_a_message_is_absent_only_if_no_pieces_could_build_it(asker, engine):
    ask = asker(MESSAGES, engine, operator=absent_text)
    for message in (
        "cannot open /tmp/a.txt: No such file or directory",
        "Email address is required",
        "the ledger was closed before all its invoices were paid",
        "invalid zorble",
        "'a' references 'b.c', which has not been",
        "quota of 30 requests exceeded",
        "A core is not a thread",
    ):
        assert ask(message, is_quoted=True) is None, message
    for message in "reactor core is overheating", "flux capacitor 3 failed to charge":
        assert ask(message, is_quoted=True).absent, message
