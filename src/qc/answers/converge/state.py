"""Says where the search stands, and how far that is from an answer."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from qc import kernels
from qc.answers.records import Commit, Conversation, Hit

if TYPE_CHECKING:
    from qc.answers.converge.clause import Clause
    from qc.answers.lookups.files import Candidate

NOTHING, FILES, NARROWED, LINES = range(4)
DESCRIBE = "describe"
PRECISIONS = ("nothing", "files", "narrowed files", "verified lines")


class State(NamedTuple):
    """Candidates, best first. From `NARROWED` on, a score is the chance that its file is the one.

    `total` counts the files that matched before any were cut, and `source` names the operator that
    found them. `hits` and `confidence` come with `LINES`, and so does `doubt`, the likeliest reason
    why the first hit would be wrong. A step that only works out the topic stays at `NOTHING`, and
    gives the `clause` with that topic.
    """

    precision: int = NOTHING
    paths: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    total: int = 0
    source: str = ""
    hits: tuple[Hit, ...] = ()
    confidence: float = 0.0
    doubt: str = ""
    files: tuple[int, ...] = ()  # the index's ids of `paths`, at `FILES`
    ranked: tuple[Candidate, ...] = ()  # their features, once `narrow` has ranked them
    unscanned: int = 0  # files that are taken to match, though they were not read
    signals: tuple[tuple[str, float], ...] = ()  # as in `Step`
    reason: str = ""  # what the hits are, if an operator can say more than that they are verified
    absent: bool = False  # as in `Answer`, and `confidence` is then the chance that it is so
    commits: tuple[Commit, ...] = ()
    conversations: tuple[Conversation, ...] = ()
    commands: tuple[list[str], ...] = ()  # that do the last step by hand, if its operator knows
    clause: Clause | None = None

    def following(self, before: State) -> State:
        """Makes it no surer than the topic that an earlier step worked out, and names that."""
        if not before.clause:
            return self
        if self.absent and before.source == DESCRIBE:  # That is a sign of the wrong symbol.
            return self._replace(
                absent=False, confidence=0.0, doubt=f"{self.doubt}; {before.reason}"
            )
        is_topic_s_doubt = before.confidence < self.confidence and not self.absent
        return self._replace(
            confidence=self.confidence * before.confidence,
            doubt=before.doubt if is_topic_s_doubt else f"{self.doubt}; {before.reason}",
            reason=f"{self.reason or self.doubt}; {before.reason}",
        )


def distance(state: State) -> float:
    """Counts the steps of precision still to go, plus less than one for the number of candidates.

    The candidates are counted by their scores (as a perplexity), so a clear winner counts as one
    and a tie as several. No count can outweigh a step of precision.
    """
    return kernels.get().distance(state.precision, state.scores)
