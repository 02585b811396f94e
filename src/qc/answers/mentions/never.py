"""Words "never", once the files that the index skips and the names of files are searched too."""

from collections.abc import Callable, Sequence

from qc.answers.findings import Inquiry
from qc.answers.mentions.phrase import Phrase
from qc.answers.mentions.search import Holder, Mentions, Place, is_wanted
from qc.answers.relations.claims import Completeness, completeness
from qc.answers.relations.records import Found
from qc.answers.relations.sources import line_starts
from qc.safety.secrets.paths import is_secret_path

_SECRET = "a secret file"


def _unnamed(notes: Sequence[str]) -> tuple[str, ...]:
    """Replaces the path of each secret file, in notes that read "path (why)"."""
    is_secret = (it.endswith("(secret)") or is_secret_path(it.rpartition(" (")[0]) for it in notes)
    kept = (_SECRET if hide else it for it, hide in zip(notes, is_secret, strict=True))
    return tuple(dict.fromkeys(kept))


def extent_of(inquiry: Inquiry, mentions: Mentions, holds: Callable[[bytes], bool]) -> Completeness:
    """Says what could hide a text that `holds` accepts, besides the files that were searched."""
    found = Found(complete=not mentions.is_cut_short, withheld=mentions.withheld)
    extent = completeness(inquiry.sources, found, inquiry.scope, thorough=True, holds=holds)
    return extent._replace(holding=_unnamed(extent.holding), unsearched=_unnamed(extent.unsearched))


def named_after(inquiry: Inquiry, phrase: Phrase) -> Mentions:
    """Finds the files whose path holds a phrase, as a note may name its subject only there."""
    sources, paths = inquiry.sources, inquiry.sources.paths()
    holders, withheld = [], False
    if phrase.may_be_in("\n".join(paths).encode(errors="replace")):
        named = (it for it in paths if phrase.is_in(it.encode(errors="replace")))
        for file in (file for it in named for file in sources.named(it) if file.path == it):
            if is_wanted(inquiry, file) and sources.allow(file.path):
                places = [Place(0, 1.0, 1, "", "")]
                holders.append(Holder(file, line_starts(file.text), places, 1.0))
            else:
                withheld |= is_wanted(inquiry, file)
    holders.sort(key=lambda it: not it.file.is_prose)
    return Mentions(holders, 0, withheld)
