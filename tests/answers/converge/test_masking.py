"""A file is masked whole, before it is cut for a model."""

from functools import partial

import pytest

import qc
from qc.answers.converge.options import Options
from qc.answers.converge.question import parse_question
from qc.answers.repository import Repository

SECRET = "Vavarote16x7"
FILES = {
    "app.yaml": f"env:\n  - name: DB_PASSWORD\n    value: {SECRET}\n",
    "url.py": f'CONN_URL = make("{"a" * 150}", "postgres://app:{SECRET}abcdefghijklmnop@db/x")\n',
    "far.py": f'x = ["{"a " * 200}", open_ledger("postgres://app:{SECRET}@db/x")]\n',
}


@pytest.mark.parametrize(
    ("intent", "kept"),
    [
        ("app.yaml:3-3", "value: "),
        ("where is CONN_URL defined", "CONN_URL = make("),
        ("who calls open_ledger", 'open_ledger("postgres://app:'),
    ],
)
def test_no_cut_frees_a_secret(make_tree, intent, kept):
    root = make_tree(FILES)
    question = parse_question(intent, options=Options(code=True))
    (hit,) = Repository(root).answer_for_model(question, 0.7).hits
    assert kept in hit.text and kept in hit.code and len(hit.text) <= 202
    assert SECRET[:4] not in f"{hit} {qc.Compiler(root).brief(intent).text}"
    assert SECRET[:4] in qc.ask(intent, root).hits[0].text


def test_a_value_from_outside_the_starting_folder_is_not_in_the_reason(make_tree):
    root = make_tree({"api/a.py": "", "web/limits.py": "MAX_BERTHS = 4417\n"})
    ask = partial(Repository(root).answer_for_model, parse_question("value of MAX_BERTHS"), 0.7)
    assert "4417" in ask().reason
    assert "4417" not in str(ask(start=str(root / "api")))
