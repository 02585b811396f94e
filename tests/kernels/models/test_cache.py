from pathlib import Path

from qc.base.errors import DamagedCacheError
from qc.kernels.models import cache


def parse(path):
    if not (words := Path(path).read_text().split()):
        raise DamagedCacheError("empty")
    return words


def test_a_file_is_read_again_only_when_it_changes(tmp_path):
    path = tmp_path / "model"
    path.write_text("one")
    assert cache.load(str(path), parse) is cache.load(str(path), parse) == ["one"]
    path.write_text("one two")
    assert cache.load(str(path), parse) == ["one", "two"]


def test_an_absent_or_damaged_file_is_none_until_it_is_written(tmp_path):
    path = tmp_path / "model"
    assert cache.load(str(path), parse) is None
    path.write_text("")
    assert cache.load(str(path), parse) is None
    path.write_text("one")
    assert cache.load(str(path), parse) == ["one"]


def test_old_models_are_let_go(tmp_path):
    paths = [tmp_path / str(number) for number in range(100)]
    for path in paths:
        path.write_text("one")
    first, *_ = [cache.load(str(path), parse) for path in paths]
    assert cache.load(str(paths[0]), parse) is not first
