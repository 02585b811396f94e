"""Finds the verb of a description, and the verbs that a function's name may have for it.

The families are model-written.
"""

from __future__ import annotations

from functools import cache

from qc.answers.question.arguments import stems_of
from qc.answers.question.cues import FRAME_WORDS
from qc.answers.question.synonyms import IRREGULAR_VERBS
from qc.answers.retrieve.query import Query

# The verbs of a family do much the same. Those after the colon only begin names.
_FAMILIES = """
create make build generate construct produce compose assemble issue mint synthesize prepare: new gen
initialize initialise init setup configure prepare bootstrap start open register install: new
check validate verify ensure assert enforce guard confirm authenticate test: is has can valid
reject refuse deny forbid block prevent stop allow require: check validate ensure assert guard is
decide determine choose pick select resolve figure work: should get is can needs use
detect infer guess classify identify recognize sniff notice spot tell know: is has check find
compute calculate count measure estimate derive aggregate sum total accumulate work score: calc get
get find fetch load read retrieve locate search resolve discover query look download ask: lookup
collect gather list extract scan walk enumerate pull discover: get find
parse decode deserialize read extract tokenize unmarshal interpret: from
convert turn transform map translate become cast coerce: to from as into build
format serialize encode marshal stringify dump export print: to fmt
normalize canonicalize sanitize sanitise clean escape quote
remove delete drop strip clear purge prune clean discard evict erase expire destroy wipe: cleanup
save store write persist record cache remember keep insert track: put set
send post publish emit dispatch notify submit upload push broadcast report forward email
show display render draw print paint present format
run execute invoke call spawn launch start perform open shell: exec
stop kill terminate cancel abort close halt exit end finish: shutdown
update refresh renew rotate sync reload reconcile change modify replace migrate upgrade
merge combine join aggregate concatenate consolidate reassemble group
split divide chunk partition separate paginate slice
truncate shorten trim cut clamp limit cap abbreviate
hide mask redact obscure scrub censor obfuscate
sort order rank prioritize compare
filter skip ignore exclude dedupe deduplicate drop: should
expand interpolate substitute fill populate replace inject inline resolve
watch monitor poll listen observe subscribe wait
handle process react answer respond serve: on
add append insert attach register
retry repeat|throttle limit|copy clone duplicate|match compare|apply|log|sign|encrypt seal wrap
decrypt unseal unwrap|import|restore recover|reset|toggle|move rename|mark|set|connect|schedule
"""
_PREPOSITIONS = FRAME_WORDS | {"up", "down", "together"}


@cache
def kin_of_verbs() -> dict[bytes, frozenset[bytes]]:
    """Maps each verb's stem to those of its families, with the words that begin their names."""
    kin: dict[bytes, frozenset[bytes]] = {}
    for family in _FAMILIES.strip().replace("\n", "|").split("|"):
        members = [terms[-1] for terms in stems_of(family)]
        for verb in members[: len(family.partition(":")[0].split())]:
            kin[verb] = kin.get(verb, frozenset()).union(members)
    return kin


def verb_of(query: Query) -> int | None:
    """Finds which term is the action: "sign" in "tokens signed", "signs tokens"."""
    words = query.arguments.text.lower().rstrip("?.! ").split()
    followers = dict(zip(words, [*words[1:], "to"], strict=True))
    for at, term in enumerate(query.terms):
        word = term.word.lower()
        is_participle = word.endswith("ed") or word in IRREGULAR_VERBS
        is_first = at == 0 and (term.stem in kin_of_verbs() or word.endswith("ing"))
        if is_first and not is_participle and not _is_passive(words, word):
            return at
        if is_participle and followers.get(word) in _PREPOSITIONS:
            return at
    return 0 if query.terms and query.terms[0].stem in kin_of_verbs() else None


def _is_passive(words: list[str], first: str) -> bool:
    before = words[: words.index(first)] if first in words else []
    return bool(before) and before[-1] in ("the", "a", "an", "is", "are")
