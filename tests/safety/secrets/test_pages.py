import pytest

import qc
from qc.safety.secrets.redaction import mask
from tests.mining import kept_bytes

PAGE = "Passwords\n=========\n\nArgon2 is the winner of the 2015 Password Hashing Competition.\n"
LISTS = [
    "swordfish\n",
    "bank swordfish\nmail marlin\n",
    "Buy rope and paint for the pier, and ask for swordfish at the gate.\n",
    f"{PAGE}\nbank: swordfish\n",
    f"{PAGE}\n    bank / swordfish\n",
    f"{PAGE}\nThe password of the office is swordfish, as of last week.\n",
    f"{PAGE}\nFor the bank I still use swordfish, as I did before.\n",
    f"{PAGE}\nThe safe in the hall opens with swordfish77 and a turn.\n",
]


@pytest.mark.parametrize("text", LISTS)
def test_a_page_that_may_state_a_password_is_masked_whole(text):
    assert set(mask(text, "docs/Passwords.txt").split()) == {"[REDACTED]"}


def test_a_page_is_indexed_only_while_it_is_prose(make_tree):
    def found(word):
        return [hit.path for hit in qc.ask(f"where did I mention {word}", root).hits]

    root = make_tree({"auth/passwords.txt": PAGE, "notes.md": "Buy rope.\n"})
    assert mask(PAGE, "auth/passwords.txt") == PAGE
    assert found("Hashing Competition") == ["auth/passwords.txt"]
    (root / "auth/passwords.txt").write_text(f"{PAGE}\nbank: swordfish\n")
    assert found("swordfish") == [] and b"swordfish" not in kept_bytes()
    (root / "auth/passwords.txt").write_text(PAGE)
    assert found("Hashing Competition") == ["auth/passwords.txt"]
