"""Scores routers on sessions that they did not learn from.

score = qc.harness.score_router(lambda intent: "git" if "commit" in intent else None)
score.accuracy, score.coverage
"""

from qc.harness.custom import cross_validate, score_router
from qc.harness.metrics import Score
from qc.harness.pairs import load_pairs

__all__ = ["Score", "cross_validate", "load_pairs", "score_router"]
