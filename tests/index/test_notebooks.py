import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qc.index.source import MAX_FILE_BYTES
from qc.index.store import IndexStore
from tests.index.test_source import read  # noqa: F401

IMAGE = "iVBORw0KGgo+/" * 40
CELLS = [
    {
        "source": ["# Tides\n", f"It's ![](data:image/png;base64,{IMAGE}) ⚓😀"],
        "cell_type": "markdown",
    },
    {
        "cell_type": "code",
        "metadata": {"source": "hidden"},
        "outputs": [{"data": {"image/png": IMAGE, "text/plain": ["printed"]}, "source": "hidden"}],
        "source": ["def high_water(port):\n", "\n", '\treturn port["a\\\\b"]'],
    },
]
LINES = [
    "# # Tides",
    "# It's ![](data:image/png) ⚓😀",
    "def high_water(port):",
    '\treturn port["a\\\\b"]',
]


def notebook(cells=CELLS, **style):
    return json.dumps({"cells": cells, "metadata": {"a": {"source": "hidden"}}}, **style)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("escaped", [True, False])
def test_each_line_of_a_cell_stays_on_the_line_that_holds_it(read, line_end, escaped):  # noqa: F811
    saved = notebook(indent=1, ensure_ascii=escaped)
    lines = read(saved.replace("\n", line_end), "a.ipynb").decode().split("\n")
    assert list(filter(None, lines)) == LINES
    assert len(lines) == len(saved.split("\n"))
    assert "def high_water" in saved.split("\n")[lines.index(LINES[2])]


def test_a_notebook_on_one_line_stays_on_one(read):  # noqa: F811
    cells = [
        {"cell_type": "code", "source": "a = 1\nb = 2"},
        {"cell_type": "code", "source": ["c"]},
    ]
    assert read(notebook(cells), "a.ipynb") == b"a = 1 b = 2 c"


def test_large_output_does_not_hide_a_notebook(make_tree):
    cell = {"cell_type": "code", "outputs": ["A" * MAX_FILE_BYTES], "source": ["def plot(): pass"]}
    index = IndexStore(make_tree({"a.ipynb": notebook([cell], indent=1)})).current()
    assert index.text(index.files_that_may_hold("plot")[0]).strip() == b"def plot(): pass"


def test_other_text_under_that_name_is_kept(read):  # noqa: F811
    assert read("version 1\nsize 12\n", "a.ipynb") == b"version 1\nsize 12\n"


def test_a_notebook_with_a_merge_conflict_is_plain_text(read):  # noqa: F811
    saved = notebook(indent=1).replace('"def high', '\n<<<<<<< HEAD\n"def high')
    assert read(saved, "a.ipynb") == saved.encode()


def test_numbers_that_json_forbids_may_stand_in_outputs(read):  # noqa: F811
    outputs = [{"data": [float("nan"), float("-inf")]}]
    cell = {"cell_type": "code", "outputs": outputs, "source": ["x = NaN,\n"]}
    assert read(notebook([cell], indent=1), "a.ipynb").strip() == b"x = NaN,"


def test_a_notebook_may_be_saved_as_utf16(read):  # noqa: F811
    saved = notebook(indent=1, ensure_ascii=False)
    assert read(saved.encode("utf-16"), "a.ipynb") == read(saved, "a.ipynb")


PIECES = [
    *'"{}[]\n\\ :é',
    '"source":',
    '"cell_type":',
    '"code"',
    '"a',
    "\\ud83d",
    "\\ude00",
    "\\u00",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, "0a", "\\n", ";base64,"]), max_size=25))
def test_a_damaged_notebook_keeps_its_lines(read, pieces):  # noqa: F811
    saved = '{"cells": [{"source": ["' + "".join(pieces) + '"]}]}'
    assert read(saved, "a.ipynb").decode().count("\n") == saved.count("\n")
