"""Which words share a term, and which must not."""

from itertools import product

import pytest

from qc._ext import index as native
from qc._ext.python import index as twins
from qc._ext.python.index.stem import KEPT_WHOLE
from tests.index.trees import terms_of

FORMS = """
parse parses parsed parsing parser|map maps mapped mapping mapper|store stores stored storing
pipe pipes piped piping|embed embedded embeddings|restore restored restoring|docker Docker dockers
render rendered renderer|implement implemented implementation|prefer preferred|cors CORS
retry retries retried|validate validated validation validator|typeAlias type_aliases
"""
STRANGERS = """
docker dock|CORS core|cors cor|NATS nat|redis redi|lens len|news new|rails rail|pandas panda
stripe strip|pipe pip|note not|state stat|mode mod|plane plan|site sit|pine pin|spine spin
folder fold|broker broke|ledger ledge|banner ban|matter mat|customer custom|swagger swag
string str|statement state|station state|production product|locale local|mqtt mqt|booking book
"""


def groups(text):
    return text.strip().replace("\n", "|").split("|")


def whole_terms(words):
    return {terms_of(word)[-1] for word in words.split()}


@pytest.mark.parametrize("words", groups(FORMS))
def test_the_forms_of_a_word_share_a_term(words):
    assert len(whole_terms(words)) == 1


@pytest.mark.parametrize("words", groups(STRANGERS))
def test_a_word_is_not_cut_down_to_another(words):
    assert len(whole_terms(words)) == 2


def test_the_stemmer_equals_its_twin():
    words = (*KEPT_WHOLE, *(FORMS + STRANGERS).replace("|", " ").encode().split())
    endings = (b"", b"s", b"e", b"ed", b"ing", b"ers", b"ation", b"ment")
    text = b" ".join(map(b"".join, product(words, endings)))
    assert native.tokenise(text) == twins.tokenise(text)
