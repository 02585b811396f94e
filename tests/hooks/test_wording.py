import pytest

from qc import redaction
from qc.answer import Answer, Hit
from qc.hooks import wording
from qc.hooks.advice import Advice


def test_its_cues_cover_the_redactor_s():
    assert [c for c in redaction._CUES if not any(own in c for own in wording.SECRET_CUES)] == []


@pytest.mark.parametrize(
    "line",
    ["password: hunter", "DB = 'postgres://me:pw@db/shop'", "# the password is hunter22",
     "Bearer abcdefGHIJ", 'ID = "AKIA' + 'ABCDEFGHIJKLMNOP"', "def login(token='abc'):"],
)  # fmt: skip
def test_lines_that_may_hold_a_secret(line):
    assert wording.may_hold_secret(line)


@pytest.mark.parametrize(
    "line",
    ["def check_password(self, raw: str) -> bool:", "class TokenStore:", "MAX_RETRY_ATTEMPTS = 3",
     "func (s *Store) SigningKey() []byte {", 'raise ConnectionRefusedError("no route")'],
)  # fmt: skip
def test_lines_that_cannot(line):
    assert not wording.may_hold_secret(line)


def test_it_stays_text_and_short_and_says_what_it_leaves_out():
    hits = tuple(Hit(f"{'长' * 200}\n\udcff{n}.py", 1, "\x1b[2J") for n in range(12))
    text = wording.word(
        Advice("answered", Answer("converged", "", 1, total=40), "", hits, 1), "/", "/"
    )
    lines = text.split("\n")
    assert len(text.encode()) < 4500
    assert all(line.isprintable() for line in lines)
    assert lines[-1] == f"The best {len(lines) - 2} of 40 matching files. Confidence 99%."
    hits = tuple(Hit("a.py", line, "f()") for line in (1, 2, 3))
    cut = Advice("answered", Answer("converged", "", 1, hits, total=1), "", hits[:1], 0.8)
    assert wording.word(cut, "/", "/").endswith("at least 2.")
