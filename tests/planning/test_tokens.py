import pytest

from qc.base.errors import QcError
from qc.planning import split
from qc.planning.model import bags
from qc.planning.spelling import Vocabulary
from qc.planning.split import Splitter
from qc.planning.tokens import tokens_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Where's Pool.close(), then?", "wheres §name , then ?"),
        ("(not in src/old)", "( not in §path )"),
        ("Berth's `size` or MAX_DRAFT", "berth s §name or §constant"),
        ('grep "fix it now" in /api/health --all 3', "grep §quote in §route §flag §number"),
        ("A_b\\|c_d", "§name | §name"),
        ("缓存在哪？", "缓 存 在 哪 ?"),
    ],
)
def test_code_is_hidden_and_marks_stand_alone(text, words):
    tokens = tokens_of(text)
    assert " ".join(it.word for it in tokens) == words
    assert all(it.typed in text[it.start : it.end] for it in tokens)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("whre", "where"),
        ("hwere", "where"),
        ("mentoin", "mention"),
        ("callls", "calls"),
        ("cells", "cells"),
        ("cals", "cals"),
        ("walls", "walls"),
        ("mansion", "mansion"),
    ],
)
def test_one_slip_is_mended_but_not_another_word(typed, meant):
    assert Vocabulary(["where", "mention", "calls"], ["cals"]).mended(typed) == meant


def test_names_and_quotations_count_only_by_their_kind():
    def features(text):
        return [bags(it) for it in Splitter.shipped().splits(tokens_of(text))[0].parts]

    assert features("who calls drop_table") == features("who calls find_thing")
    assert features('grep "fix it now"') == features('grep "a blue sky"')


@pytest.mark.parametrize("content", [None, b"", b"not weights" * 20])
def test_unusable_weights_are_named(content, tmp_path, monkeypatch):
    path = tmp_path / "split.qcm"
    if content is not None:
        path.write_bytes(content)
    monkeypatch.setattr(split, "WEIGHTS", str(path))
    with pytest.raises(QcError, match=r"split\.qcm .*reinstall"):
        Splitter.shipped()
