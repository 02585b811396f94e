"""Estimates the effect of a randomised treatment, with an interval over sessions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from qc.harness.metrics import Interval

# Values are capped at this quantile, since one huge prompt would drown any effect.
CAPPED_AT = 0.95


@dataclass(frozen=True)
class EffectEstimate:
    """Holds the mean of each arm. `interval` is the 95% one of `sent` less `withheld`."""

    sent: float
    withheld: float
    difference: float
    interval: Interval | None


def _student_quantile(freedom: int) -> float:
    """Approximates the 97.5% point of Student's t, by the Cornish-Fisher expansion."""
    z = NormalDist().inv_cdf(0.975)
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def effect(
    values: Sequence[float], sent: Sequence[bool], sessions: Sequence[str]
) -> EffectEstimate:
    """Compares two arms, neither of which may be empty.

    The interval is a jackknife that leaves out one session at a time, since a session's prompts
    are alike. There is none unless each arm is in two sessions.
    """
    capped = np.minimum(values, np.quantile(values, CAPPED_AT, method="higher"))
    session_of = np.unique(np.array(sessions, object), return_inverse=True)[1]
    arms = (np.array(sent), ~np.array(sent))
    counts = np.array([np.bincount(session_of, arm) for arm in arms])
    sums = np.array([np.bincount(session_of, arm * capped) for arm in arms])
    with_brief, without = (sums.sum(axis=1) / counts.sum(axis=1)).tolist()
    difference, interval = with_brief - without, None
    if np.count_nonzero(counts, axis=1).min() > 1:
        others = (sums.sum(1, keepdims=True) - sums) / (counts.sum(1, keepdims=True) - counts)
        freedom = counts.shape[1] - 1
        margin = _student_quantile(freedom) * float(
            np.sqrt(freedom * np.var(others[0] - others[1]))
        )
        interval = difference - margin, difference + margin
    return EffectEstimate(with_brief, without, difference, interval)
