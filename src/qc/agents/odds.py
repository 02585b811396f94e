"""The chance that the agent opens one of the leads in its work on a prompt.

The leads' own chances come from the files. But two prompts in three open no new file at all, and
the wording tells which. A logistic model over the lookup gate's features joins the two. It is
fitted by `python -m training.hook`: run that again when those features or the leads change.
"""

from __future__ import annotations

from math import log

from qc.errors import DamagedCacheError, QcError
from qc.learn import gate
from qc.learn.matrix import Matrix, feature_keys
from qc.learn.network import shipped_path, sigmoid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.agents.live_log import Session
    from qc.learn.matrix import Bag

WEIGHTS_PATH = shipped_path("hook.qcm")
COLUMNS = ("nothing new", "a new file")
# The matrix's notes of these names weigh the `signals`.
SIGNALS = ("constant", "leads", "wording")

_WORDING_SCALE = 0.35
_REPLY_ENDING = 100
_SUREST = 0.999


def bags_of(prompt: str, session: Session) -> list[Bag]:
    reply = session.context.reply[-_REPLY_ENDING:] if session.context else ""
    situation = (
        f"seen {min(len(session.seen).bit_length(), 5)}",
        f"opens the session {session.context is None}",
        f"answers a question {'?' in reply}",
    )
    wording = [(keys, scale * _WORDING_SCALE) for keys, scale in gate.bags(prompt)]
    return [*wording, (feature_keys(situation), 1.0)]


def signals(wording: Matrix, prompt: str, session: Session, of_leads: float) -> list[float]:
    against, in_favour = wording.bag_scores(bags_of(prompt, session))
    of_leads = min(max(of_leads, 1 - _SUREST), _SUREST)
    return [1.0, log(of_leads / (1 - of_leads)), in_favour - against]


def chance_of_use(model: Matrix, prompt: str, session: Session, of_leads: float) -> float:
    """`of_leads` is the chance that the leads give themselves."""
    values = zip(SIGNALS, signals(model, prompt, session, of_leads), strict=True)
    return sigmoid(sum(float(model.notes[name]) * value for name, value in values))


def shipped_chance(prompt: str, session: Session, of_leads: float) -> float:
    try:
        model = Matrix.load(WEIGHTS_PATH)
    except (OSError, DamagedCacheError):
        raise QcError(f"{WEIGHTS_PATH} is missing or damaged; reinstall qc") from None
    return chance_of_use(model, prompt, session, of_leads)
