from qc.harness.report import page
from qc.harness.tables import Table


def test_a_backtick_in_a_name_stays_text():
    note = "In a`b<i>, run `make test`."
    written = page("Title", [], [Table("Lines", (), [], [note])])
    assert "In a`b&lt;i&gt;, run <code>make test</code>." in written
