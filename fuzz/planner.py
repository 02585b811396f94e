"""Any text compiles into plans whose chances are shares of one, and is cut without losing a word.

pip install atheris && python fuzz/planner.py -max_total_time=300
"""

import sys

import atheris

with atheris.instrument_imports(include=["qc"]):
    from qc.answers.converge.question import parse_question
    from qc.planning.model import ActionModel
    from qc.planning.tokens import tokens_of


def check(data: bytes) -> None:
    text = data.decode("utf-8", "surrogateescape")
    if text.strip():
        question = parse_question(text, model=ActionModel.shipped())
        assert 0 <= question.lookup <= 1
        assert sum(plan.chance for plan in question.plans) <= 1.001
        kept = "".join(token.typed for token in tokens_of(text))
        assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, text)]


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
