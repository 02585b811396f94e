import json

import pytest

from qc.answers.repository import Repository
from qc.base.settings import Settings
from qc.briefs.hook import events
from qc.briefs.hook.handler import handle

STEPS = "".join(f"    step_{n} = advance_counter(state, {n})\n\n" for n in range(150))
COURIER = {
    "courier/limits.py": "MAX_PARCEL_GRAMS = 31_500\nMAX_LABEL_WIDTH = 40\n",
    "courier/weigh.py": (
        "from courier.limits import MAX_PARCEL_GRAMS\n\n\n"
        "def is_overweight(parcel):\n"
        '    """Says whether the carrier refuses it."""\n\n'
        "    return parcel.grams > MAX_PARCEL_GRAMS\n"
    ),
    "courier/depot.py": (
        "from courier.weigh import is_overweight\n\n\n"
        "def accept(parcel):\n    if is_overweight(parcel):\n        raise ValueError(parcel)\n"
    ),
    "courier/route.py": (
        f"def plan_route(state):\n{STEPS}"
        "    if state.is_winter:\n        state.detour = avoid_mountain_pass(state)\n\n"
        f"{STEPS}    return state\n"
    ),
    "docs/notes.md": "# Notes\n\nWe once had a `fold_label` helper.\n",
    "README.md": "# Courier\n",
}


@pytest.fixture
def courier(make_tree):
    root = make_tree(COURIER)
    (root / ".git").mkdir()
    return root


@pytest.fixture
def send():
    """Puts one event to the handler, as a client spells it, and gives the reply's JSON or None."""

    def send(root, prompt=None, settings=None, **fields):
        raw = {"cwd": str(root), "session_id": "s1", "prompt": prompt} | fields
        event = events.decode(json.dumps(raw).encode(), {})
        line = events.encode(event, handle(event, Repository(root), settings or Settings()))
        return json.loads(line)["hookSpecificOutput"] if line else None

    return send


@pytest.fixture
def hear(send):
    return lambda *given, **fields: (send(*given, **fields) or {}).get("additionalContext", "")


@pytest.fixture
def deny():
    def deny(root, path):
        (root / ".claude").mkdir(exist_ok=True)
        rules = {"permissions": {"deny": [f"Read(./{path})"]}}
        (root / ".claude/settings.json").write_text(json.dumps(rules))

    return deny
