"""In a pasted bug report the title and the trace count, and the form and the versions do not."""

import pytest

import qc
from qc.answers.question.arguments import parse_arguments, whole_stem
from qc.answers.question.report import read_report

REPORT = """Berth fee is doubled for barges
<!-- Thanks for filing a ticket! Please search the tracker first. -->
- [x] I have searched the existing issues

### Steps to reproduce
A barge that stays overnight pays twice, as the tests for quotes show. Weird!

```python
Ledger(tonnage=40).total()
```

### Versions
numpy: 1.26.4
pandas: 2.2.0
scipy: None
matplotlib: 3.8.2
"""


def weights(text):
    return {term.stem: term.weight for term in parse_arguments(text).terms}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_title_outweighs_the_prose_and_the_prose_the_code(ending):
    found = weights(REPORT.replace("\n", ending))
    title, prose, code = (found[whole_stem(word)] for word in ("berth", "overnight", "ledger"))
    assert title > prose > code


@pytest.mark.parametrize("word", ["ticket", "existing", "reproduce", "pandas", "scipy", "weird"])
def test_the_form_the_chatter_and_the_versions_give_no_terms(word):
    assert whole_stem(word) not in weights(REPORT)


def test_only_the_title_says_which_kind_of_file_is_wanted():
    assert not parse_arguments(REPORT).cues
    assert parse_arguments(f"Docs: {REPORT}").cues == {"doc"}


@pytest.mark.parametrize(
    ("line", "path", "function"),
    [
        ('  File "/v/site-packages/port/fees.py", line 3, in total', "port/fees.py", "total"),
        (r'  File "C:\v\site-packages\port\fees.py", line 3, in total', "port/fees.py", "total"),
        ("File ~/v/site-packages/port/fees.py:3, in total(n)", "port/fees.py", "total"),
        ("port/fees.py:3: in total", "port/fees.py", "total"),
        ("    at total (/app/node_modules/port/fees.js:3:9)", "port/fees.js", "total"),
        ("\tat port.Fees.total(Fees.java:3)", "port/Fees.java", "total"),
        ("   at Port.Fees.Total(Int32 n) in src/Fees.cs:line 3", "src/Fees.cs", "Total"),
        ("\tfrom /x/gems/port-1.2.0/lib/fees.rb:3:in `total'", "lib/fees.rb", "total"),
        ("#0 src/Fees.php(3): total()", "src/Fees.php", ""),
        ("\t/home/me/go/src/port/fees/total.go:3 +0x1d", "src/port/fees/total.go", ""),
        ("             at src/fees.rs:3:9", "src/fees.rs", ""),
    ],
)
def test_a_frame_gives_its_file_and_function(line, path, function):
    text = f"Fees crash\n{line}"
    assert [(it.path, it.function) for it in read_report(text).frames] == [(path, function)]
    assert parse_arguments(text).paths == (path,)


def test_the_frames_nearest_to_the_fault_are_kept_from_the_middle_of_a_long_report():
    trace = "".join(f'  File "port/step{n}.py", line 1, in run\n' for n in range(40))
    trace += '  File "/usr/lib/python3.11/re.py", line 1, in compile\n'
    filler = "and so it goes on and on\n" * 400
    paths = parse_arguments(f"Fees crash\n{filler}{trace}{filler}").paths
    assert paths[0] == "port/step39.py"
    assert "port/step0.py" not in paths


@pytest.mark.parametrize(
    "text",
    [
        "rename the fee\nand then update its callers",
        "do these in order\n- [ ] split the ledger\n- [ ] move the fees",
        "bump pandas to 2.2.0\nit fixes the rounding",
    ],
)
def test_a_prompt_of_several_lines_is_no_report(text):
    assert read_report(text) is None


def test_the_request_around_an_untitled_paste_is_kept():
    paste = '  File "port/fees.py", line 3, in total\n' * 2000
    given = parse_arguments(f'which tests cover this:\n{paste}it says "fee could not be 12"')
    assert (given.cues, given.quotes) == ({"test"}, ("fee could not be 12",))


def test_a_line_in_another_script_is_no_heading_of_the_form():
    assert "退款" in read_report(f"{REPORT}\n退款 bug").prose


def test_a_report_leads_to_its_subject_and_not_to_what_prints_versions(tmp_path):
    (tmp_path / "fees.py").write_text("def berth_fee(barge):\n    return barge.length * 2\n")
    (tmp_path / "about.py").write_text(
        "def show_versions():\n    '''Steps to reproduce: search the existing issues first.'''\n"
        "    return ['numpy', 'pandas', 'scipy', 'matplotlib', 'ticket', 'tracker']\n"
    )
    assert qc.ask(REPORT, tmp_path).hits[0].path == "fees.py"
