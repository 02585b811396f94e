"""A description is resolved to the symbol, file or test that it means."""

import pytest

from qc.answers.lookups.described import describe
from qc.answers.question.topic import Topic
from qc.answers.relations.sources import Sources
from qc.index.store import IndexStore

FILES = {
    "shop/tokens.py": '''
def sign_token(user, key):
    """Signs a session token for the user."""
    return key.sign(user.name)


def revoke_token(token, store):
    """Marks a token as revoked."""
    store.add(token)
''',
    "shop/cart.py": "def add_item(cart, item):\n    cart.append(item)\n",
    "tests/test_tokens.py": """
def test_a_token_is_signed(user, key):
    assert sign_token(user, key)


def test_a_revoked_token_is_refused(token, store):
    revoke_token(token, store)
    assert token in store
""",
}


@pytest.fixture
def sources(make_tree):
    return Sources(IndexStore(make_tree(FILES)).current())


def test_a_description_gives_its_function_first(sources):
    first, *others = describe(sources, Topic("revokes a token", kind="function"))
    assert (first.file.path, first.symbol.name, first.line) == ("shop/tokens.py", "revoke_token", 7)
    assert sum(it.chance for it in others) < first.chance <= 1


def test_a_described_file_has_no_symbol(sources):
    first = describe(sources, Topic("signs tokens", kind="file"))[0]
    assert (first.file.path, first.symbol) == ("shop/tokens.py", None)


def test_a_behaviour_gives_its_test(sources):
    first = describe(sources, Topic("refusing a revoked token"), tests=True)[0]
    assert first.symbol.name == "test_a_revoked_token_is_refused"


def test_a_description_of_nothing_here_gives_nothing(sources):
    assert describe(sources, Topic("rasterises glyphs")) == []


def test_a_described_type_is_given_though_its_method_fits_best(make_tree):
    ledger = 'class Ledger:\n    def settle(self, debt):\n        """Settles a debt."""\n'
    sources = Sources(IndexStore(make_tree(FILES | {"shop/ledger.py": ledger})).current())
    assert describe(sources, Topic("settles debts", kind="type"))[0].symbol.name == "Ledger"
