import pytest

from tests.answers.commits.pasts import Past

TOTAL = """def order_total(items, tax):
    prices = [item.price for item in items]
    return sum(prices) * {}
"""
SHIP = "def {}(order, carrier):\n    label = carrier.print_label(order.address)\n    return label\n"
COUPON = "def apply_coupon(code):\n    return lookup(code)\n"
CLASSES = "class Cart:\n    def close(self):\n        return 1\n\n\nclass Till:\n{}"
MANIFEST = '[project]\nname = "shop"\ndependencies = [\n{}]\n'


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    past = Past(tmp_path_factory.mktemp("shop"))
    first = TOTAL.format("tax") + "\n\n" + SHIP.format("ship_order_now")
    past.commit(
        "Start the shop",
        {
            "cart.py": first,
            "till.py": CLASSES.format("    pass\n"),
            "guide/setup.md": "Install it.\nThen run it.\n",
            "pyproject.toml": MANIFEST.format('    "click>=8",\n    "redis-om",\n'),
        },
    )
    past.commit("Take coupons", {"coupons.py": COUPON, "NEWS.md": "apply_coupon is new.\n"})
    past.commit(
        "Use a cache", {"pyproject.toml": MANIFEST.format('    "click>=8",\n    "redis>=4",\n')}
    )
    past.commit("Close tills", {"till.py": CLASSES.format("    def close(self):\n        pass\n")})
    second = TOTAL.format("(1 + tax)") + "\n\n" + SHIP.format("ship_order_now")
    past.commit("Fix the crash on an empty basket", {"cart.py": second}, author="Bo")
    past.commit("Add gift wrapping", {"wrap.py": 'GIFT_WRAPPING = "Wrapped with care"\n'})
    past.commit("Fix gift wrapping of books", {"wrap.py": 'GIFT_WRAPPING = "Wrapped with love"\n'})
    past.commit("Add MySQL support", {"store.py": "import mysql\n\nopen = mysql.connect\n"})
    past.commit("Remove an unused import from mysql code", {"store.py": "open = mysql.connect\n"})
    past.commit("Drop MySQL support", {"store.py": "open = None\n"})
    past.commit(
        "Split off shipping",
        {"cart.py": TOTAL.format("(1 + tax)"), "ship.py": SHIP.format("ship_order_now")},
    )
    past.commit("Shorten a name", {"ship.py": SHIP.format("ship_order")})
    past.commit(
        "Move things",
        {
            "cart.py": None,
            "app/basket.py": TOTAL.format("(1 + tax)"),
            "guide": None,
            "docs/setup.md": "Install it.\nThen run it.\n",
        },
    )
    past.commit("End coupons", {"coupons.py": None, "store.py": "open = None  # apply_coupon\n"})
    past.commit("Tidy a comment", {"store.py": "open = None\n"})
    past.commit("Parse options by hand", {"pyproject.toml": MANIFEST.format('    "redis>=5",\n')})
    past.commit("Take --dry-run", {"main.py": 'FLAGS = ["dry-run"]\n'})
    past.commit(
        "Try a loyalty card",
        {"card.py": "LOYALTY_CARD = 1\n"},
        parents=["Take coupons"],
        branch="idea",
    )
    return past.check_out()


@pytest.fixture
def past(tmp_path):
    return Past(tmp_path / "past")
