"""The operators' effects, in process, on the index."""

from __future__ import annotations

from qc.answer import Hit
from qc.converge.commands import stand_in
from qc.converge.state import FILES, LINES, NARROWED, State
from qc.formats import segment as f
from qc.intent.chunks import FLAG, QUOTE
from qc.lookups import confidence
from qc.lookups.files import describe_files, rank_files
from qc.lookups.lines import read_files
from qc.lookups.model import LookupModel
from qc.retrieve.described import files_described
from qc.retrieve.evidence import describe, shortlist, with_named
from qc.retrieve.named import relative_to_root
from qc.retrieve.phrases import PASTED_WORDS, Phrase
from qc.retrieve.query import plan_query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from qc.converge.operators import Operator, Question
    from qc.index.view import Index
    from qc.leads.memories import Memories
    from qc.lookups.files import Candidate

SHORTLIST = 40
_DEFINED = 1 << f.NAME | 1 << f.MINOR
_USED = 1 << f.CALL | 1 << f.CODE
_WRITTEN = 255
# Of the files that `locate` found, those with less of a chance are listed without being read.
_WORTH_READING = 0.02
# The confidence needs a runner-up, whatever the limit.
_FEWEST_KEPT = 2
_FILES_SCANNED = 20
# With less of the weight than this, a quoted text is a detail of the question.
_LEAST_QUOTED = 0.4


class IndexEngine:
    """Each operator is the method of its name. `seen` lists files that the session has read.

    `memories` defaults to the tree's own, which is loaded only for `recall`.
    """

    def __init__(
        self,
        index: Index,
        question: Question,
        memories: Memories | None = None,
        seen: Sequence[str] = (),
        model: LookupModel | None = None,
    ) -> None:
        self.index, self.question, self._memories, self._seen = index, question, memories, seen
        self._model = model
        self.query = plan_query(index, question.arguments)
        self._keep = max(SHORTLIST, question.limit)
        self._unscanned = 0
        self._phrase: Phrase | None = None
        self._ids: dict[str, int] = {}
        self._candidates: dict[str, Candidate] = {}

    @property
    def model(self) -> LookupModel:
        return self._model or LookupModel.shipped()

    @property
    def phrase(self) -> Phrase:
        self._phrase = self._phrase or Phrase(self.index, self.question.arguments)
        return self._phrase

    def apply(self, operators: Sequence[Operator], state: State) -> list[State | None]:
        return [getattr(self, f"_{operator.name}")(state) for operator in operators]

    def command(self, operator: Operator, state: State) -> str:
        return stand_in(operator.name, self.question.arguments, state, self.index.root)

    def coarse_scores(self, state: State) -> dict[int, float]:
        return {
            self._ids[path]: score for path, score in zip(state.paths, state.scores, strict=True)
        }

    def _files(self, source: str, coarse: dict[int, float], total: int) -> State | None:
        paths = tuple(map(self.index.path, coarse))
        self._ids.update(zip(paths, coarse, strict=True))
        return State(FILES, paths, tuple(coarse.values()), total, source) if coarse else None

    def _read(self, _: State) -> State | None:
        file = self.index.find(relative_to_root(self.index, self.question.arguments.paths[0]))
        return None if file is None else self._files("read", {file: 1.0}, 1)

    def _find(self, _: State) -> State | None:
        fits = files_described(self.index, self.query)
        best = sorted(fits, key=lambda file: (-fits[file], self.index.raw_path(file)))
        return self._files("find", {file: fits[file] for file in best[: self._keep]}, len(fits))

    def _define(self, _: State) -> State | None:
        if not (focus := self.query.request.focus):
            return None
        coarse, total = shortlist(self.index, self.query, self._keep, focus, _DEFINED)
        ranks = describe(self.index, self.query, coarse).column("symbol_rank")
        if exact := {n: coarse[n] for n, rank in zip(coarse, ranks, strict=True) if rank}:
            coarse, total = exact, total - len(coarse) + len(exact)
        return self._files("define", coarse, total)

    def _callers(self, _: State) -> State | None:
        if not (focus := self.query.request.focus):
            return None
        return self._files("callers", *shortlist(self.index, self.query, self._keep, focus, _USED))

    def _match(self, _: State) -> State | None:
        index, query, phrase = self.index, self.query, self.phrase
        # A message has blanks, so the file that holds it may lack some of its words.
        likely, whole, total = shortlist(index, query, _FILES_SCANNED)[0], dict[int, float](), 0
        if phrase.is_quoted:
            quoted = [at for at, term in enumerate(query.terms) if term.type in (QUOTE, FLAG)]
            if quoted and sum(query.request.weights[at] for at in quoted) < _LEAST_QUOTED:
                return None
            required = sum(1 << at for at in quoted)
            whole, total = shortlist(index, query, self._keep, required, _WRITTEN)
            likely |= whole
        found = {}
        for file in sorted(likely, key=lambda file: -likely[file]):
            match = phrase.read(file)[1]
            if match.covered >= 0.5 or (match.words >= PASTED_WORDS and not phrase.is_quoted):
                found[file] = likely[file] * match.covered
        # Tests and docs quote a message whole, while its source may build it from pieces.
        if not phrase.is_quoted and "source" not in (f.FILE_KINDS[index.kind(n)] for n in found):
            return None
        if whole and next(reversed(whole)) in found:
            # The list was cut before the matches ran out, so the rest of it is taken to match.
            self._unscanned = total - len(whole)
        return self._files("match", found, len(found))

    def _locate(self, _: State) -> State | None:
        coarse, total = shortlist(self.index, self.query, self._keep)
        return self._files("locate", with_named(self.index, self.query, coarse), total)

    def _recall(self, _: State) -> State | None:
        from qc.leads.memories import Memories
        from qc.leads.ranking import rank_leads

        index, asked, memories = (
            self.index,
            self.question,
            self._memories or Memories.load(self.index.root),
        )
        leads, total = rank_leads(
            index, asked.arguments, memories, asked.limit, asked.context, self._seen
        )
        paths, chances = tuple(path for path, _ in leads), tuple(chance for _, chance in leads)
        return State(NARROWED, paths, chances, total, "recall") if leads else None

    def _narrow(self, state: State) -> State:
        evidence = describe_files(self.index, self.query, self.coarse_scores(state))
        kept = rank_files(
            evidence,
            self.model.files,
            max(_FEWEST_KEPT, self.question.limit),
            state.source,
        )
        self._candidates = {self.index.path(candidate.file): candidate for candidate in kept}
        shares = tuple(candidate.share for candidate in kept)
        return State(NARROWED, tuple(self._candidates), shares, state.total, state.source)

    def _pinpoint(self, state: State) -> State | None:
        query, model, source = self.query, self.model, state.source
        least = _WORTH_READING if source == "locate" else 0
        count = max(sum(share >= least for share in state.scores), _FEWEST_KEPT)
        likely = [self._candidates[path] for path in state.paths[:count]]
        if not (readings := read_files(self.phrase, query, likely, model.blocks)):
            return None
        chance, doubt = confidence.judge(query, source, state.total, readings, model.confidence)
        read = {self.index.path(reading.candidate.file): reading for reading in readings}
        paths = (*read, *state.paths[count:])
        shares, hits = tuple(self._candidates[path].share for path in paths), list[Hit]()
        for path, share in zip(paths[: self.question.limit], shares, strict=False):
            probability, found = chance * share / (shares[0] or 1), []
            if reading := read.get(path):
                found = [Hit(path, n, reading.shown(n), probability) for n in reading.lines(source)]
            hits += found or [Hit(path, None, "", probability)]
        sureness = chance * self.question.lookup if hits[0].line else 0.0
        total = state.total + (self._unscanned if source == "match" else 0)
        return State(LINES, paths, shares, total, source, tuple(hits), sureness, doubt)
