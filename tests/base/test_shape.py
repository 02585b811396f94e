import pytest
from hypothesis import given
from hypothesis import strategies as st

from qc.base.english.shape import shape_of
from qc.base.english.words import HEAD_CHARACTERS, TAIL_CHARACTERS, content_words, words


@pytest.mark.parametrize(
    ("intent", "verb", "arity"),
    [
        ("where did we put the upload limit", "where", "1·open"),
        ("what happened", "what", "0·open"),
        ("push", "push", "0·closed"),
        ("fix the signup banner", "fix", "1·closed"),
        ("rename load_cfg to read_config", "rename", "2·closed"),
        ("how does the queue differ from the log", "how", "2·open"),
        ("Where's the lexer?", "where", "1·open"),
        ("find the lexer", "find", "1·open"),
        ("ok, could you please run the tests?", "run", "1·closed"),
        ("The build is red. Let's revert it", "revert", "1·closed"),
        ("please frobnicate src/a.py", "frobnicate", "1·closed"),
        ("when the cache is cold, add a warning", "add", "1·closed"),
        ("look at this", "look", "1·closed"),
        ("commit this change", "commit", "1·closed"),
        ("stage and push", "stage", "0·closed"),
        ("do we cache the token?", "do", "1·open"),
        ("do it", "do", "1·closed"),
        ("Yep!", "yes", "0·closed"),
        ("I run the server on a laptop", None, "2·closed"),
        ("the sidebar", None, "1·closed"),
        ("", None, "0·closed"),
    ],
)
def test_verb_and_arity(intent, verb, arity):
    shape = shape_of(words(intent))
    assert (shape.verb, shape.arity) == (verb, arity)


@pytest.mark.parametrize(
    ("intent", "predicate", "verb_class"),
    [
        ("where did we put the limit", "lexical", "locate"),
        ("where is the limit", "copula", "locate"),
        ("why would it", "auxiliary", "inspect"),
        ("do we cache it?", "lexical", "inspect"),
        ("delete the limit", "lexical", "mutate"),
        ("run it", "lexical", "execute"),
        ("rebase", "lexical", "vcs"),
    ],
)
def test_classes(intent, predicate, verb_class):
    shape = shape_of(words(intent))
    assert (shape.predicate, shape.verb_class) == (predicate, verb_class)


def test_paths_stay_whole_and_clauses_end():
    assert words("Open `src/a.py`, it’s broken. Why?") == (
        ["open", "src/a.py", ",", "its", "broken", ".", "why", "?"]
    )
    assert words("請commit。") == ["請", "commit"]
    assert content_words("where is the upload limit?") == {"upload", "limit"}


def test_only_the_ends_of_a_paste_are_read():
    found = words("first " + "filler " * 100_000 + "last")
    assert (found[0], found[-1]) == ("first", "last")
    assert len(" ".join(found)) <= HEAD_CHARACTERS + TAIL_CHARACTERS + 2


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_has_a_shape(text):
    assert shape_of(words(text)).targets in (0, 1, 2)
