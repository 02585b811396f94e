"""A small made-up repository to ask about."""

SHOP = {
    "README.md": "# Shop\n\nA small web shop.\n\n## Deploying\n\nCopy the build to the server.\n",
    "CHANGES.md": "# Changes\n\n## 1.1\n\n- Refunds keep their currency.\n",
    "docs/refunds.md": "# Refunds\n\nIntro.\n\n## Partial refunds\n\nSome of it is returned.\n",
    ".github/workflows/release.yml": "name: release\non: push\njobs:\n  publish:\n    steps: []\n",
    "shop/__init__.py": "",
    "shop/sessions.py": (
        '"""Keeps a visitor\'s state in a cookie."""\n'
        "import hmac\n"
        "import os\n"
        "\n"
        "\n"
        "def load_secret():\n"
        '    """Reads SHOP_SECRET_KEY."""\n'
        '    key = os.environ.get("SHOP_SECRET_KEY")\n'
        "    if not key:\n"
        '        raise RuntimeError("The session is unavailable without a secret key")\n'
        "    return key\n"
        "\n"
        "\n"
        "def sign_cookie(value):\n"
        '    """Signs the session cookie."""\n'
        '    return hmac.new(load_secret(), value, "sha256").hexdigest()\n'
    ),
    "shop/retry.py": (
        "import time\n"
        "\n"
        "\n"
        "def retry_policy():\n"
        "    return RetryPolicy()\n"
        "\n"
        "\n"
        "class RetryPolicy:\n"
        "    def wait(self, attempt):\n"
        "        time.sleep(2**attempt)\n"
    ),
    "shop/payments.py": (
        "from shop.retry import RetryPolicy\n"
        "from shop.sessions import sign_cookie\n"
        "\n"
        "\n"
        "def charge_card(card, amount):\n"
        "    RetryPolicy().wait(1)\n"
        "    if amount > card.limit:\n"
        '        raise ValueError(f"card {card.id} was declined by the issuing bank")\n'
        "    return sign_cookie(card.id)\n"
        "\n"
        "\n"
        "def refund_order(order):\n"
        "    return -order.total\n"
    ),
    "shop/api/orders.py": "def list_orders(page):\n    return paginate(page)\n",
    "shop/admin/orders.py": "def list_orders(page):\n    return paginate(page)\n",
    "shop/templates/checkout.html": "<h1>Checkout</h1>\n",
    "tests/test_payments.py": (
        "from shop.payments import refund_order\n"
        "\n"
        "\n"
        "def test_refund_is_negative(order):\n"
        "    assert refund_order(order) < 0\n"
    ),
}
