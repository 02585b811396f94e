"""Generates sessions whose every token is known, billed as a provider with a cache would."""

from qc.agents.usage import Usage
from qc.harness.cost.savings import DAY
from tests.logs import START, ClaudeLog

MODEL, OUTPUT = "large-1", 200


class BilledLog(ClaudeLog):
    """Its first prompt, "next", is one token, which comes on top of `start`."""

    def __init__(self, name, day=0, start=20_000, model=MODEL, cwd="/work/shop"):
        super().__init__(cwd, name, START + round(day * DAY))
        self.model, self.cached, self.waiting = model, 0, start + 1
        self.prompt("next")

    def bill(self):
        usage = Usage(self.model, 0, self.waiting, self.cached, OUTPUT)
        self.cached, self.waiting = usage.context, OUTPUT
        return usage

    def work(self, turns=1, growth=2000, command="./step"):
        """Each turn's output and result add up to `growth`."""
        for _ in range(turns):
            self.bash(command, usage=self.bill())
            self.waiting = growth
        return self

    def answer(self):
        return self.say("Done.", usage=self.bill())

    def rest(self, seconds):
        """Lets the cache expire, and then goes on."""
        self.time += seconds
        self.cached, self.waiting = 0, self.cached + self.waiting
        return self.prompt("next")

    def hook(self, tokens, text="x", event="UserPromptSubmit"):
        self.waiting += tokens
        added = {"type": "hook_additional_context", "content": [text.ljust(4 * tokens, "x")]}
        return self.record("attachment", attachment=added | {"hookEvent": event})


def weighed(fresh=0, written=0, read=0, output=0):
    return fresh + 1.25 * written + 0.1 * read + 5 * output
