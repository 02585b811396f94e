import random
from array import array
from itertools import pairwise

from qc._ext import backends


def texts():
    chance = random.Random(0)
    sizes = (*range(12), 16, 17, 64, 70, 240, 300, 700)
    letters = (b"ab\n\0\xff", b"a" * 40 + b"b\n", b"\n")
    return [bytes(chance.choices(some, k=size)) for size in sizes for some in letters]


def test_a_line_is_what_splitting_gives(backend):
    for text in texts():
        lines = dict(enumerate(text.split(b"\n"), 1))
        for number in (*range(-1, len(text) + 3), 10**30):
            assert backends.text.line(text, number) == lines.get(number, b"")


def test_several_lines_stop_at_the_end_of_the_text(backend):
    text = b"one\ntwo\n\nfour"
    found = [backends.text.line(text, 2, count) for count in (-1, 0, 1, 2, 3, 9)]
    assert found == [b"", b"", b"two", b"two\n", b"two\n\nfour", b"two\n\nfour"]


def test_the_lines_start_where_splitting_cuts(backend):
    for text in texts():
        starts = array("I", backends.text.line_starts(text))
        assert [text[a : b - 1] for a, b in pairwise(starts)] == text.split(b"\n")
        assert starts[-1] == len(text) + 1


def test_a_pair_of_words_is_found_with_few_letters_between(backend):
    text = "é Tide-Tables; TIDES\n# table, tide on a table".encode()
    spans = {(0, 13): 0, (0, 12): None, (15, 29): 1, (30, 99): 3, (99, 100): None}
    for (start, stop), least in spans.items():
        fits = (
            it
            for it in range(5)
            if backends.text.has_pair(text, start, stop, b"tide", b"table", it)
        )
        assert next(fits, None) == least


def test_words_and_breaks_are_found_as_bytes_finds_them(backend):
    for text in texts():
        assert backends.text.find(text, b"", 0) == -1
        for at in range(len(text) + 2):
            for word in b"a", b"b\0", b"a\nb", b"a" * 30 + b"b", b"\n" * 70:
                assert backends.text.find(text, word, at) == text.find(word, at)
            for end in 40, 999:
                assert backends.text.count_breaks(text, at, end) == text.count(b"\n", at, end)
