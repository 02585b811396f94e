"""Tries the ways in which a topic can be read, from the most exact, until one is sure."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from qc.answers.commits import files, texts
from qc.answers.commits import phrases as p
from qc.answers.commits import verdicts as v
from qc.answers.commits.authors import may_be_author, of_author
from qc.answers.commits.checkout import Checkout
from qc.answers.commits.dependencies import may_be_dependency, of_dependency
from qc.answers.commits.diffs import is_talk
from qc.answers.commits.flags import of_flag
from qc.answers.commits.lines import PATH_WITH_LINES, of_lines
from qc.answers.commits.losses import latest_loss
from qc.answers.commits.messages import is_a_clean_up, of_subject, verb_asked
from qc.answers.commits.needles import Needle
from qc.answers.commits.origins import is_distinctive
from qc.answers.commits.rounds import Search, together
from qc.answers.commits.symbols import of_symbol
from qc.answers.findings import Finding, unsure_of
from qc.answers.question.names import Name, fold
from qc.answers.question.topic import KINDS
from qc.answers.relations.claims import WITHHELD, listed
from qc.answers.relations.definitions import definitions
from qc.answers.relations.hits import hit_of
from qc.answers.relations.records import DEFINITION, Site
from qc.base.english.chunks import PATH, read_chunk
from qc.base.english.lexicon import word_set
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS
from qc.planning import actions as a

Reading = Search[Finding | None]

# A definition that weighs less than this share of the best is not what was meant.
_RIVAL = 0.3
_MOST_RIVALS = 3
_MOST_IN_A_NAME = 3
# A symbol in a test or an example is not what a plain word means.
_LEAST_FOR_A_WORD = 0.1
_MENTIONING = word_set("mention mentions mentioning mentioned")
_ABOUT = _MENTIONING | word_set("about regarding concerning related")
_LEAVING = word_set("away off")
_SPACED_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


def _agreed(findings: Sequence[Finding], places: Sequence[str], leads: bool = False) -> Finding:
    """Gives the first answer for several namesakes. It is sure if all agree, or if it `leads`."""
    first = findings[0]
    if all(it.commits[:1] == first.commits[:1] and it.absent == first.absent for it in findings):
        return first
    reason = f"{first.reason}; the name may also mean {listed(places[1:])}"
    chance = min(first.confidence, v.LIKELY if leads else v.UNSURE)
    return first._replace(confidence=chance, reason=reason, absent=first.absent and leads)


def _of_paths(checkout: Checkout, paths: Sequence[str], action: str) -> Reading:
    if not (named := [it for it in paths if checkout.may_name(it)][:_MOST_RIVALS]):
        return v.unsure(WITHHELD) if paths else None
    findings = yield from together(files.of_present_path(checkout, it, action) for it in named)
    return _agreed(findings, [v.shown(checkout, it) for it in named])


def _of_path(checkout: Checkout, typed: str, action: str, kind: str) -> Reading:
    present = files.present_paths(checkout, typed, kind)
    if present == [checkout.prefix.rstrip("/") or "."]:
        return (yield from files.of_whole_tree(checkout, action))
    is_exact = "/" in typed and present == [checkout.prefix + typed.strip("/")]
    if present and (action != a.REMOVED or is_exact):
        return (yield from _of_paths(checkout, present, action))
    any_ending = "." not in typed and kind != "folder"
    gone = yield from files.of_gone_path(checkout, typed, action, any_ending=any_ending)
    if not gone or not present:
        return gone or (yield from _of_paths(checkout, present, action))
    # One of that name is gone and another is there, which may be the same one, moved.
    if any(checkout.exists(checkout.prefix + it.path) for it in gone.hits):
        return (yield from _of_paths(checkout, present, action))
    reason = f"{gone.reason}; {v.shown(checkout, present[0])} is still there"
    return gone._replace(confidence=min(gone.confidence, v.LIKELY), reason=reason)


def _sites(checkout: Checkout, name: Name, *, near: bool) -> list[Site]:
    """Lists the definitions that a name may well mean, one for each file and owner."""
    topic, scope = checkout.inquiry.topic, checkout.inquiry.scope
    kind = topic.kind if topic.kind in ("function", "type") else ""
    found = definitions(checkout.sources, name, scope, kind=kind, near=near)
    if found.withheld:
        checkout.doubts[WITHHELD] = None
    sites = [it for it in found.sites if it.symbol and it.symbol.kind not in ("key", "section")]
    sites = [it for it in sites if it.symbol and not (name.qualifier and it.symbol.is_local)]
    if not name.is_code:
        sites = [it for it in sites if it.file.prior >= _LEAST_FOR_A_WORD]
        kinds = CALLABLE_KINDS | TYPE_KINDS | {"constant"}
        sites = [it for it in sites if it.symbol and it.symbol.kind in kinds]
    distinct: dict[tuple[str, str], Site] = {}
    for site in sites:
        if site.symbol and site.weight >= _RIVAL * sites[0].weight:
            distinct.setdefault((site.path, site.symbol.owner), site)
    return list(distinct.values())[:_MOST_RIVALS]


def _of_sites(checkout: Checkout, name: Name, sites: Sequence[Site], action: str) -> Reading:
    if not sites:
        return None
    first = sites[0]
    is_exact = name.is_code or checkout.inquiry.topic.kind in ("function", "type")
    if action == a.REMOVED:
        is_meant = is_exact and (is_distinctive(first.name) or first.file.prior > _LEAST_FOR_A_WORD)
        hits = [hit_of(it, 0.0, checkout.inquiry.code) for it in sites]
        reason = f"{first.name} is still defined, at {first}"
        loss = (yield from latest_loss(checkout, name, is_gone=False)) if is_meant else None
        if loss and not loss.is_move:
            return v.unsure(f"{reason}, but one was removed in {v.described(loss.entry)}", hits)
        return v.none_such(hits, v.CHECKED if is_meant else v.UNSURE, reason)
    findings = yield from together(
        of_symbol(checkout, it, it.symbol, action) for it in sites if it.symbol
    )
    if action == a.ADDED and is_distinctive(first.name) and all(it.commits for it in findings):
        finding = min(findings, key=lambda it: it.commits[0].date)
    else:
        leads = 2 * sum(it.weight for it in sites[1:]) < first.weight
        finding = _agreed(findings, list(map(str, sites)), leads)
    if fold(first.name) != fold(name.name) or not is_exact:
        return finding._replace(confidence=min(finding.confidence, v.LIKELY))
    return finding


def _of_symbol(checkout: Checkout, name: Name, action: str, *, near: bool = False) -> Reading:
    return (yield from _of_sites(checkout, name, _sites(checkout, name, near=near), action))


def _of_resolved(checkout: Checkout, action: str) -> Reading:
    """Answers for the symbol that an earlier step found at a line."""
    topic = checkout.inquiry.topic
    named = [it for it in checkout.sources.named(f"./{topic.path}") if it.path == topic.path]
    if not named or not checkout.sources.allow(topic.path):
        return None
    file, names = named[0], [it.name for it in topic.names]
    symbols = [it for name in names for it in file.outline.definitions(name)]
    nearest = min(symbols, key=lambda it: abs(it.line - topic.line), default=None)
    if not (symbol := nearest or file.outline.enclosing(topic.line)):
        return None
    site = Site(file, symbol.line, symbol.name, DEFINITION, symbol)
    return (yield from _of_sites(checkout, Name(symbol.name), [site], action))


def _of_code_name(checkout: Checkout, name: Name, action: str) -> Iterator[Reading]:
    if name.name.startswith("--"):
        yield of_flag(checkout, name.name, action)
        return
    yield _of_symbol(checkout, name, action)
    if name.name.islower() and action != a.RENAMED and not name.qualifier:
        yield of_dependency(checkout, name.name, action)
    if name.qualifier and action != a.REMOVED:
        yield texts.of_text(checkout, Needle(name.typed or str(name), name=name), action)
    if not name.qualifier or action in (a.REMOVED, a.RENAMED):
        yield texts.of_text(checkout, Needle(name.name, name=name), action)
    if action != a.REMOVED:
        yield _of_symbol(checkout, name, action, near=True)
    yield _of_path(checkout, name.typed or name.name, action, "")


def _of_plain_words(checkout: Checkout, names: Sequence[Name], action: str) -> Iterator[Reading]:
    text, kind = checkout.inquiry.topic.text, checkout.inquiry.topic.kind
    name, is_one_word = next(iter(names), None), may_be_dependency(text)
    is_symbol = kind in ("function", "type")
    first, *rest = text.split() or [""]
    if len(rest) == 1 and read_chunk(first)[0] == PATH and action == a.CHANGED:  # "app.py server"
        yield _of_paths(checkout, files.present_paths(checkout, first, "file"), action)
    if name and (is_symbol or (is_one_word and text[:1].isupper() and not text.isupper())):
        yield _of_symbol(checkout, name, action, near=is_symbol)
    if name and is_symbol and is_one_word:
        yield texts.of_text(checkout, Needle(name.name, name=name), action)
    if is_one_word and action == a.CHANGED and kind != "package":
        yield _of_path(checkout, text, action, "")
    if is_one_word and action != a.RENAMED:
        yield of_dependency(checkout, text, action)
    if is_one_word and text.isupper() and action != a.CHANGED:  # README, LICENSE
        yield _of_path(checkout, text, action, "file")
    if name and action == a.CHANGED and not is_symbol:
        yield _of_symbol(checkout, name, action, near=True)
    if action == a.REMOVED:
        yield _of_removed_feature(checkout, text)
    else:
        yield of_subject(checkout, text, action)
    if name and action in (a.ADDED, a.RENAMED) and not is_symbol:
        yield _of_symbol(checkout, name, action, near=True)


def _of_removed_feature(checkout: Checkout, text: str) -> Reading:
    """If the messages leave it open, asks when code last had the words. They must not disagree."""
    told, words = (yield from of_subject(checkout, text, a.REMOVED)), p.Phrase(text).typed
    if (told and told.confidence > v.UNSURE) or not 0 < len(words) <= _MOST_IN_A_NAME:
        return told
    done = yield from texts.of_text(checkout, Needle.of_words(words), a.REMOVED)
    if not done or not done.commits:  # Plain words may be in the tree for another reason.
        return told or (done and v.unsure(done.reason, done.hits))
    last = done.commits[0]
    if told and (last not in told.commits or is_a_clean_up(checkout, last.subject)):
        return told
    is_in_code = bool(told) or not is_talk(done.hits[0].path)
    return done._replace(confidence=min(done.confidence, v.LIKELY if is_in_code else v.UNSURE))


def _of_commits(checkout: Checkout, names: Sequence[Name]) -> Iterator[Reading]:
    """Reads "the commits about X", where a verb may ask for what another action finds exactly."""
    topic, verb = checkout.inquiry.topic, verb_asked(checkout, a.COMMITS)
    is_move = verb in (p.SWITCHING, p.RENAMING) and "to" in checkout.said
    is_leaving = verb and (checkout.said & _LEAVING or "from" in checkout.said) and not is_move
    if may_be_dependency(topic.text) and (is_leaving or is_move or verb == p.SWITCHING):
        yield of_dependency(checkout, topic.text, a.REMOVED if is_leaving else a.ADDED)
    if may_be_dependency(topic.text) and verb == p.UPGRADING:
        yield of_dependency(checkout, topic.text, a.CHANGED)
    if verb in (p.ADDING, p.REMOVING):
        yield from _readings(checkout, names, a.ADDED if verb == p.ADDING else a.REMOVED)
    is_exact = topic.path or topic.kind or any(it.is_code for it in names)
    if is_exact and not verb and (topic.path or not checkout.said & _ABOUT):
        yield from _readings(checkout, names, a.CHANGED)
    yield of_subject(checkout, topic.text or topic.path or str(names[0]), a.COMMITS)
    if is_exact and not verb:
        yield from _readings(checkout, names, a.CHANGED)


def _readings(checkout: Checkout, names: Sequence[Name], action: str) -> Iterator[Reading]:
    topic = checkout.inquiry.topic
    text, name = topic.text, next((it for it in names if it.is_code or it.qualifier), None)
    if typed := PATH_WITH_LINES.fullmatch(topic.path):
        yield of_lines(checkout, typed, a.CHANGED if action == a.COMMITS else action)
    elif action == a.COMMITS:
        yield from _of_commits(checkout, names)
    elif topic.path and topic.line:
        yield _of_resolved(checkout, action)
    elif topic.path or topic.kind in ("file", "folder"):
        path = topic.path or " ".join(it for it in text.split() if it not in KINDS) or text
        yield _of_path(checkout, path, action, topic.kind)
        if name and name.qualifier:
            yield _of_symbol(checkout, name._replace(is_code=True), action)
        if topic.kind not in ("file", "folder") and may_be_dependency(topic.path):
            yield of_dependency(checkout, topic.path, action)
        if topic.path.startswith("/"):  # It may be a route.
            yield texts.of_text(checkout, Needle(topic.path, name=Name(topic.path)), action)
    elif name:
        yield from _of_code_name(checkout, name, action)
    elif topic.is_quoted:
        yield texts.of_text(checkout, Needle(text), action)
        yield texts.of_text(checkout, Needle(text, any_case=True), action)
    else:
        yield from _of_plain_words(checkout, names, action)


def _of_nothing(checkout: Checkout, names: Sequence[Name]) -> Reading:
    """Says "never" of a topic that is exact enough for a search of all history to show it."""
    topic = checkout.inquiry.topic
    if topic.line or checkout.inquiry.action == a.COMMITS:
        return None
    if topic.path:
        return (yield from files.of_unknown_path(checkout, topic.path))
    name = next((it for it in names if it.is_code and not it.qualifier), None)
    text = name.name if name else topic.text
    words = _SPACED_WORDS.findall(text)
    if not (name or topic.is_quoted):
        if len((phrase := p.Phrase(text)).words) != 1:
            return None
        # A word that no message has may still be in the files, though perhaps in another sense.
        words, needle = phrase.typed, Needle.of_words(phrase.typed)
        if finding := (yield from texts.of_text(checkout, needle, checkout.inquiry.action)):
            is_meant = checkout.said & _MENTIONING and not finding.absent
            chance = min(finding.confidence, v.LIKELY if is_meant else v.UNSURE)
            return finding._replace(confidence=chance, absent=False)
    return (yield from texts.of_unknown_text(checkout, text, words or [text]))


def _of_one(checkout: Checkout, names: Sequence[Name]) -> Reading:
    """Gives the first reading that is sure, or of an exact topic the first that applies."""
    topic, doubtful = checkout.inquiry.topic, None
    is_exact = topic.path or topic.is_quoted or any(it.is_code for it in names)
    for reading in _readings(checkout, names, checkout.inquiry.action):
        finding = yield from reading
        if finding and (finding.confidence > v.UNSURE or is_exact):
            return finding
        doubtful = doubtful or finding
    return doubtful or (yield from _of_nothing(checkout, names))


def _of_several(checkout: Checkout, names: Sequence[Name]) -> Reading:
    found = yield from together(_of_one(checkout, [name]) for name in names)
    return _joined(checkout, found)


def _of_several_paths(checkout: Checkout, paths: Sequence[str], action: str) -> Reading:
    return _joined(
        checkout, (yield from together(_of_path(checkout, it, action, "") for it in paths))
    )


def _joined(checkout: Checkout, found: Sequence[Finding | None]) -> Finding | None:
    """Answers for each of several topics. A rename is known by either of its two names."""
    findings = [it for it in found if it]
    if not findings or checkout.inquiry.action == a.RENAMED:
        return max(findings, key=lambda it: (not it.absent, it.confidence), default=None)
    is_absent = [it.absent for it in findings]
    is_whole = len(findings) == len(found) and all(is_absent) == any(is_absent)
    return Finding(
        tuple(hit for it in findings for hit in it.hits),
        min(it.confidence if is_whole else v.UNSURE for it in findings),
        "; ".join(it.reason for it in findings),
        absent=is_whole and all(is_absent),
        total=sum(it.total for it in findings),
        commits=tuple(dict.fromkeys(commit for it in findings for commit in it.commits)),
        commands=tuple(command for it in findings for command in it.commands),
    )


def answer(checkout: Checkout) -> Reading:
    topic, action = checkout.inquiry.topic, checkout.inquiry.action
    if "\0" in topic.text + topic.path:
        return None
    if not (topic.text or topic.path or topic.names):
        if action in (a.REMOVED, a.RENAMED):
            return None
        is_first = action == a.ADDED or "first" in checkout.said
        return (yield from files.of_whole_tree(checkout, a.ADDED if is_first else a.CHANGED))
    if action == a.CHANGED and checkout.said & _ABOUT and not topic.line:
        checkout.inquiry = checkout.inquiry._replace(action=a.COMMITS)
        action = a.COMMITS
    elif action == a.CHANGED and "first" in checkout.said and "last" not in checkout.said:
        checkout.inquiry = checkout.inquiry._replace(action=a.ADDED)
        action = a.ADDED
    is_by_author = action in (a.CHANGED, a.COMMITS) and may_be_author(checkout)
    if is_by_author and (finding := (yield from of_author(checkout))):
        return finding
    words = [it for it in topic.text.replace(",", " ").split() if it not in ("and", "or")]
    if len(words) > 1 and not topic.is_quoted and all(read_chunk(it)[0] == PATH for it in words):
        return (yield from _of_several_paths(checkout, words, action))
    if len(topic.names) > 1 and action != a.COMMITS and all(it.is_code for it in topic.names):
        return (yield from _of_several(checkout, topic.names))
    finding = yield from _of_one(checkout, topic.names if len(topic.names) == 1 else ())
    is_whole_file = topic.path and not (topic.line or PATH_WITH_LINES.fullmatch(topic.path))
    if finding and is_whole_file and checkout.said & {"line", "lines"}:
        return unsure_of(finding, "to ask about lines, type PATH:FROM-TO")
    if finding and finding.absent and is_by_author:
        return unsure_of(finding, f"no author is called {topic.text}")
    return finding
