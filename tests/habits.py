"""Made-up histories in which the wording, and for "yes" the agent's offer, decides the op."""

import random

from qc.agents.records import Call, Pair
from tests.logs import START, ClaudeLog

TOPICS = ["cart", "invoice", "login", "coupon", "basket", "refund", "parcel", "receipt"]
WORDINGS = {
    "git": ("commit the {}", "push the {} branch"),
    "edit": ("fix the {}", "rename the {} to order"),
    "test": ("run the {} tests",),
    "search-text": ("where is the {}?",),
}
OFFERS = {"git": "Shall I commit it?", "test": "Shall I run the tests?"}
TOOLS = {
    "git": ("Bash", {"command": "git commit -m done"}),
    "edit": ("Edit", {"file_path": "/work/shop/cart.py"}),
    "test": ("Bash", {"command": "pytest | tail"}),
    "search-text": ("Grep", {"pattern": "cart"}),
}


def pair(intent, *ops, family="one", turns=3, reply=""):
    calls = tuple(Call(op) for op in ops)
    return Pair(
        intent, family, family, "/work/shop", 0, intent, calls, turns=turns, previous_reply=reply
    )


def habits(session, count=8):
    """`(the agent's last reply, the prompt, its op)`."""
    generator = random.Random(session)
    for _ in range(count):
        op = generator.choices(list(WORDINGS), (4, 3, 2, 1))[0]
        if op in OFFERS and generator.random() < 0.3:
            yield OFFERS[op], "yes", op
        else:
            yield "Done.", generator.choice(WORDINGS[op]).format(generator.choice(TOPICS)), op


def habit_pairs(sessions=30):
    return [
        pair(intent, op, family=f"session-{number}", reply=reply)
        for number in range(sessions)
        for reply, intent, op in habits(number)
    ]


def habit_logs(sessions=10):
    logs = []
    for number in range(sessions):
        log = ClaudeLog(session=f"session-{number}", time=START + 1000 * number).prompt("hello")
        for reply, intent, op in habits(number):
            log.say(reply).prompt(intent).call(*TOOLS[op])
        logs.append(log.say("Done."))
    return logs
