"""Evaluates qc, and routers of your own, on mined sessions that they did not learn from.

Everything starts from the history's `Pair`s. To score ops, `Folds` splits them by session, a
`Router` answers the held-out ones, and the result is a `Score`. To score files, `replay` walks
through a project's past and gives each `PastPrompt` with its `Repository` as it was then; what
each method made of it is a `Prediction` in a `Trial`. A `Board` sums up scores or trials, as JSON
data or as `Table`s. `waste` finds the turns that a session could have done without.

    score = qc.harness.score_router(lambda intent: "git" if "commit" in intent else None)
    score.accuracy, score.coverage
"""

from qc.harness.custom import cross_validate, score_router
from qc.harness.metrics import Score
from qc.harness.pairs import load_pairs

__all__ = ["Score", "cross_validate", "load_pairs", "score_router"]
