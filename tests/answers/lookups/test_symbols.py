"""A description is answered with the symbol that does it, and is no surer than that symbol."""

import pytest

import qc
from qc.answers.lookups.verbs import verb_of
from qc.answers.question.arguments import parse_arguments
from qc.answers.retrieve.query import plan_query
from qc.index.store import IndexStore

FILES = {
    "src/invoices.ts": """
export function parseInvoice(text: string): Invoice {
  return JSON.parse(text);
}

export function buildInvoice(order: Order): Invoice {
  return { lines: order.lines };
}

/** Hides the card number before an invoice is logged. */
export function forLog(invoice: Invoice): Invoice {
  return { ...invoice, card: "****" };
}
""",
    "src/invoices.test.ts": """
describe("invoices", () => {
  it("keeps the lines of its order", () => {
    expect(buildInvoice(order).lines).toEqual(order.lines);
  });

  it("rejects malformed text", () => {
    expect(() => parseInvoice("{")).toThrow();
  });
});
""",
    "src/stream.ts": "export function openSSE(url: string) {\n  return connect(url);\n}\n",
    "src/twins.ts": "".join(
        f"export function {name}(crate: Crate) {{\n  return crate.mass;\n}}\n\n"
        for name in ("weighCrateIn", "weighCrateOut", "weighCrateAgain")
    ),
    "src/scales.ts": "export function weighPallet(pallet: Pallet) {\n  return pallet.mass;\n}\n",
    "README.md": "# Billing\n\nInvoices are generated from orders.\n",
}


@pytest.fixture
def tree(make_tree):
    return make_tree(FILES)


@pytest.mark.parametrize(
    ("intent", "path", "line"),
    [
        ("where are invoices generated", "src/invoices.ts", 6),
        ("where do we hide card numbers", "src/invoices.ts", 11),
        ("where do we open server sent events", "src/stream.ts", 1),
        ("which test checks that malformed text is rejected", "src/invoices.test.ts", 7),
    ],
)
def test_the_first_hit_is_the_symbol_that_was_described(tree, intent, path, line):
    first = qc.ask(intent, tree).hits[0]
    assert (first.path, first.line) == (path, line)


def test_equal_symbols_of_the_right_file_lower_the_confidence(tree):
    alone, among_equals = (qc.ask(f"where do we weigh a {it}", tree) for it in ("pallet", "crate"))
    assert (alone.hits[0].path, among_equals.hits[0].path) == ("src/scales.ts", "src/twins.ts")
    assert among_equals.confidence < alone.confidence - 0.1


def test_code_that_has_no_test_is_not_given_as_its_test(tree):
    assert qc.ask("tests for weighing a pallet", tree).status != "converged"


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("where do we sign the stored tokens", "sign"),
        ("where are stored tokens signed", "signed"),
        ("where is the log file opened", "opened"),
        ("signing tokens", "signing"),
        ("the token format", None),
    ],
)
def test_the_verb_is_what_is_done(tree, text, verb):
    query = plan_query(IndexStore(tree).current(), parse_arguments(text))
    at = verb_of(query)
    assert (None if at is None else query.terms[at].word) == verb
