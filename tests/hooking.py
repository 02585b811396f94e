"""Fixtures for the tests that talk to qc as an agent does: a small shop, and the hook."""

import json
import time

import pytest

from qc.briefs.hook import journal
from qc.index.store import IndexStore

SHOP = {
    "shop/retry.py": "class RetryPolicy:\n    tries = 3\n\n\ndef backoff_delay(n):\n    return n\n",
    "shop/cart.py": "from shop.retry import RetryPolicy\n\n\ndef cart_total(cart):\n    return 0\n",
    "shop/invoice.py": "def render_invoice(order):\n    return str(order)\n",
    "shop/config.py": 'STRIPE_API_KEY = "' + "sk_live_" + 'a1B2c3D4e5F6g7H8i9J0k1L2"\n',
    "vault/ledger.py": "def settle_ledger(day):\n    return day\n",
    "tests/test_cart.py": "from shop.cart import cart_total\n\n\ndef test_empty():\n    pass\n",
    "README.md": "# Shop\n\nA small shop.\n",
}


@pytest.fixture
def unindexed(make_tree):
    root = make_tree(SHOP)
    (root / ".git").mkdir()
    return root


@pytest.fixture
def shop(unindexed):
    IndexStore(unindexed).current()
    return unindexed


@pytest.fixture
def hook(run_qc):
    """Sends one event to the real `qc hook`, and returns its reply, or None."""

    def send(cwd, prompt=None, env=None, **fields):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "cwd": str(cwd)}
        done = run_qc("hook", stdin=json.dumps(event | {"prompt": prompt} | fields), env=env)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout) if done.stdout else None

    return send


@pytest.fixture
def await_refreshes():
    def wait(count=1):
        for _ in range(3000):
            ended = [entry for entry in journal.entries() if entry.outcome.startswith("refresh")]
            if len(ended) >= count:
                return ended
            time.sleep(0.02)
        pytest.fail("the background refresh did not end")

    return wait
