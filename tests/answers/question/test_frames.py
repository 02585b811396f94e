import pytest

from qc.answers.question.frames import Frame, parse_frames


@pytest.mark.parametrize(
    ("text", "frame"),
    [
        ("at Port.Gate.Open(Int32 n) in /src/Gate.cs:line 7", Frame("/src/Gate.cs", 7, "Open")),
        ("from app/gate.rb:7:in 'Gate#open'", Frame("app/gate.rb", 7, "open")),
        ("\t/src/gate.go:7 +0x1d", Frame("/src/gate.go", 7)),
        ("#0 /src/Gate.php(7): open()", Frame("/src/Gate.php", 7)),
        ("at src/gate.rs:7:5", Frame("src/gate.rs", 7)),
        ("show gate.py#L7-L9", Frame("gate.py", 7, end=9)),
    ],
)
def test_a_frame_is_read(text, frame):
    assert parse_frames(text) == (frame,)
    assert parse_frames(f"{text}\nplease fix this") == ()
