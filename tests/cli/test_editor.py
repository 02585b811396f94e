import pytest

from qc.base.errors import QcError
from qc.cli.editor import command_to_open, editor


@pytest.mark.parametrize(
    ("command", "added"),
    [
        ("/usr/bin/nvim", ["+7", "/a b/{line}.py"]),
        ("emacsclient -nw", ["+7", "/a b/{line}.py"]),
        ("code --wait", ["--goto", "/a b/{line}.py:7:3"]),
        ("env A=1 /opt/hx", ["/a b/{line}.py:7:3"]),
        ("pycharm.sh", ["--line", "7", "/a b/{line}.py"]),
    ],
)
def test_each_editor_gets_the_line_in_its_own_way(command, added):
    assert command_to_open(command.split(), "/a b/{line}.py", 7, 3) == command.split() + added


def test_visual_comes_first_and_a_path_may_have_spaces(tmp_path, monkeypatch):
    (program := tmp_path / "my editor").touch(0o755)
    monkeypatch.setenv("EDITOR", "sh -c 'a b'")
    monkeypatch.setenv("VISUAL", str(program))
    assert editor() == [str(program)]
    monkeypatch.setenv("VISUAL", "")
    assert editor() == ["sh", "-c", "a b"]


@pytest.mark.parametrize("command", ["no-such-editor -w", "vi 'open"])
def test_an_editor_that_cannot_run_is_named(command, monkeypatch):
    monkeypatch.setenv("VISUAL", command)
    with pytest.raises(QcError, match=command.split()[0]):
        editor()
