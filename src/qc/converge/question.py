"""Checks and parses what a caller asks, and names the models that will answer it."""

from __future__ import annotations

from qc.base.frozen import Frozen
from qc.intent.context import Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from qc.intent.arguments import Arguments
    from qc.leads.memories import Memories
    from qc.lookups.model import LookupModel
    from qc.op_model.model import OpModel

MAX_INTENT_CHARACTERS = 1_000_000
MAX_LIMIT = 10_000
# Below this chance of being a lookup, an intent gets leads and no attempt at an answer.
LOOKUP_FLOOR = 0.3


class Question(Frozen):
    """An intent as the operators see it.

    `lookup` is the chance that it is a lookup, and `seen` the files that the session has opened.
    With `explain`, a step that ranks files also says why the first beat the second.
    """

    arguments: Arguments
    lookup: float
    limit: int = 10
    context: Context | None = None
    seen: Sequence[str] = ()
    explain: bool = False

    @property
    def is_lookup(self) -> bool:
        return self.lookup >= LOOKUP_FLOOR


class Models(Frozen):
    """Replaces learned parts, so that an evaluation can leave data out. None means the usual."""

    memories: Memories | None = None
    op_model: OpModel | None = None
    lookups: LookupModel | None = None


USUAL_MODELS = Models()


def parse_question(
    intent: str, limit: int = 10, context: str | Context | None = None, seen: Sequence[str] = ()
) -> Question:
    """Parses an intent. A `context` that is a string is the agent's last reply."""
