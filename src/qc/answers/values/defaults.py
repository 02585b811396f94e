"""Finds the line that gives a setting, a constant or a limit its value."""

from __future__ import annotations

import re
from heapq import nlargest
from itertools import islice

from qc.answers.citations import cited, quoted, search_command
from qc.answers.deadline import check_deadline
from qc.answers.findings import Finding, Inquiry
from qc.answers.question.names import fold
from qc.answers.relations.claims import listed
from qc.answers.relations.records import Site
from qc.answers.values.candidates import followed, lines_with_name, lines_with_words, weight_of
from qc.answers.values.expressions import atoms_of, is_quantity
from qc.answers.values.ranking import Fit, is_named_by, judged
from qc.answers.values.settings import COMPUTED, FLAG, Setting, settings_at
from qc.answers.values.surroundings import is_in_prose, is_in_tests, site_at
from qc.answers.values.variables import find_variable
from qc.answers.values.wanted import Wanted, terms_in, wanted_by, words_of

_MOST_LINES = 400
_MOST_JUDGED = 40
_MOST_SHOWN = 6
_FEWER_WORDS = 0.9
# A setting that scores less than this share of the best is neither shown nor a rival.
_LEAST_SHARE = 0.25
_SURE, _UNACCOUNTED = 0.97, 0.4
_CONSTANT = re.compile(r"(?:.*(?:\.|::))?_*[A-Z]\w*")
_UNIT = re.compile(r"milli|sec|min|hour|day")
_BOUNDS, _AMOUNTS = ("max", "maximum", "limit"), ("size", "timeout", "delay", "interval")
_UNSET = ("", "none", "null", "nil", "undefined")


def _named(inquiry: Inquiry, wanted: Wanted) -> list[Fit]:
    """Finds the settings of a name. What qualifies it must be in its key, owners or path."""
    is_flag = wanted.name.startswith("-")
    *qualifiers, name = re.split(r"\.|::", wanted.name.lstrip("-$@"))
    wanted = wanted._replace(words=(*wanted.words, *words_of(" ".join(qualifiers))))
    spellings, fits = (fold(name), fold(wanted.name)), []
    for file, line in islice(lines_with_name(inquiry, name), _MOST_LINES):
        for setting in settings_at(file, line):
            if not (own := [it for it in setting.names if fold(it) in spellings]):
                continue
            is_exact = setting.form == FLAG if is_flag else name in own or wanted.name in own
            if setting.form != COMPUTED or (is_exact and _CONSTANT.fullmatch(name)):
                fit = judged(setting, wanted)
                fits.append(
                    fit
                    if is_exact
                    else fit._replace(score=fit.score / 4, extra_parts=2, is_other=is_flag)
                )
    return fits


def _has_value(setting: Setting) -> bool:
    """Of what is computed, takes only a short constant, such as a path that is put together."""
    name, text = setting.names[0], setting.value.text
    if setting.form != COMPUTED:
        return bool(text)
    is_constant = name.isupper() or "default" in name.lower() or text.startswith("proc ")
    return is_constant and "\n" not in text and bool(atoms_of(text))


def _described(inquiry: Inquiry, wanted: Wanted) -> list[Fit]:
    """Reads the likeliest lines, until those that are left have fewer words than a good one."""
    if all(it.is_hint for it in wanted.words):
        return []
    fits, floor = dict[tuple[object, ...], Fit](), 0.0
    for file, line, score in lines_with_words(inquiry, wanted.words):
        if score < floor or len(fits) >= _MOST_JUDGED:
            break
        check_deadline(inquiry)
        for it in settings_at(file, line):
            is_new = (key := (file, it.value_line, it.names)) not in fits
            if not (is_new and _has_value(it) and is_named_by(it, wanted)):
                continue
            fit = judged(it, wanted)
            if it.form != COMPUTED or fit.standing == 1:
                fits[key] = fit
            if fit.standing > 0.7 and not (
                fit.missing or fit.loose or fit.is_other or it.value.alias
            ):
                floor = max(floor, score - _FEWER_WORDS)
    return list(fits.values())


def _resolved(inquiry: Inquiry, wanted: Wanted, fits: list[Fit]) -> list[tuple[Fit, Setting]]:
    """Pairs the best settings with those that hold their literals, and drops those with none."""
    pairs: list[tuple[Fit, Setting]] = []
    for fit in nlargest(_MOST_JUDGED, fits, lambda it: it.score):
        if len(pairs) == _MOST_SHOWN or (pairs and fit.score < _LEAST_SHARE * pairs[0][0].score):
            break
        check_deadline(inquiry)
        source = followed(inquiry, fit.setting)
        alias, text = source.value.alias, source.value.text
        is_variant = _CONSTANT.fullmatch(alias) and re.search(r"[A-Z]\w*(?:\.|::)", alias)
        is_declared = wanted.name and fit.standing == 1 and _CONSTANT.fullmatch(alias)
        is_derived = source.value.text.isupper()
        name = source.names[0]
        if alias.endswith(f".{name}") and not name.isupper():  # It only hands a member on.
            continue
        if alias and not (is_variant or is_declared or fit.setting.form == FLAG):
            continue
        if wanted.is_number and not (
            is_quantity(text) or _same(source) in _UNSET[1:] or is_derived
        ):
            continue
        if not is_in_prose(fit.setting.file, fit.setting.line):
            pairs.append((fit, source))
    return pairs


def _same(setting: Setting) -> str:
    text = setting.value.text
    return " ".join((*atoms_of(text), *_UNIT.findall(text.lower()))) or text


def _unaccounted(inquiry: Inquiry, wanted: Wanted, fit: Fit) -> tuple[str, ...]:
    """Lets one word lie anywhere in the file, if the rest spell the name and it names no module."""
    is_spelled = fit.in_name >= 2 and not fit.extra_parts and not wanted.name
    if is_spelled and len(fit.loose) == 1 and not inquiry.sources.has_path(fit.loose[0]):
        return fit.missing
    return fit.missing + fit.loose


def _is_spelled(setting: Setting, wanted: Wanted) -> bool:
    """Says whether a name has all the words themselves, and not synonyms."""
    terms = terms_in(" , ".join(setting.names))
    return all(it.terms & terms for it in wanted.words if not it.is_hint)


def _lists_choices(wanted: Wanted, setting: Setting, value: str) -> bool:
    is_plural = setting.names[0].lower().endswith(tuple(f"{it.text}s" for it in wanted.words))
    return is_plural and len(atoms_of(value)) > 1


def _bounds_an_amount(wanted: Wanted, setting: Setting) -> bool:
    """Says whether a setting is the maximum of a size that was asked for without that word."""
    asked = {it.text for it in wanted.words}
    wants_an_amount = asked.isdisjoint(_BOUNDS) and not asked.isdisjoint(_AMOUNTS)
    return wants_an_amount and b"max" in terms_in(setting.names[0])


def _confidence(wanted: Wanted, pairs: list[tuple[Fit, Setting]]) -> float:
    """Multiplies the chance that the best setting is what was meant by its lead over any rival."""
    best, source = pairs[0]
    rivals = {
        _same(it): fit.score * (0.75 if fit.in_name < best.in_name else 1)
        for fit, it in reversed(pairs)
        if _same(it) not in _UNSET
    }
    rivals.pop(_same(source), None)
    lead = 1 / (1 + sum((score / best.score) ** 4 for score in rivals.values()))
    file, line = best.setting.file, best.setting.line
    is_aside = is_in_tests(file, line) or weight_of(file) < 0.1
    spelled = [_is_spelled(fit.setting, wanted) and not fit.extra_parts for fit, _ in pairs]
    may_be_no_default = wanted.is_default and "default" not in best.setting.names[0].lower()
    doubts = (
        (may_be_no_default and _lists_choices(wanted, best.setting, source.value.text), 0.6),
        (may_be_no_default and _bounds_an_amount(wanted, best.setting), 0.7),
        (any(spelled) and not _is_spelled(best.setting, wanted), 0.7),
        (best.loose, 0.88),
        (best.is_other, 0.72),
        (best.extra_parts == 1, 0.95),
        (best.extra_parts > 1, 0.75),
        (best.standing < 0.7 and best.setting.form != FLAG, 0.92),
        (best.standing < (0.5 if wanted.is_default else 0.45) and best.setting.form != FLAG, 0.7),
        (is_aside and not (wanted.name and best.standing == 1), 0.6),
    )
    for applies, factor in doubts:
        lead *= factor if applies else 1
    return _SURE * lead


def _site(setting: Setting, weight: float) -> Site:
    return site_at(setting.file, setting.value_line, setting.names[0], weight)


def _stated(inquiry: Inquiry, setting: Setting, source: Setting) -> str:
    site = _site(source, 1)
    name = quoted(inquiry, _site(setting, 1), "--" * (setting.form == FLAG) + setting.names[0])
    if not source.value.text:
        return f"{name or 'it'} is declared with no default that qc can read, at {site}"
    if not (name and (value := quoted(inquiry, site, source.value.text))):
        return f"{name or 'it'} is set at {site}"
    through = "" if source is setting else f" through {source.names[0]}"
    return f"{name} is {value}{through}, at {site}"


def find_default(inquiry: Inquiry) -> Finding | None:
    wanted = wanted_by(inquiry)
    pairs = _resolved(inquiry, wanted, _named(inquiry, wanted)) if wanted.name else []
    if not pairs and wanted.name and not wanted.words and "." not in wanted.name:
        # It has no value here, but "where is it set" may mean the environment.
        found = find_variable(inquiry) if wanted.name.isupper() else None
        return found._replace(confidence=found.confidence * 0.85) if found and found.hits else None
    if not pairs:
        wanted = wanted_by(inquiry, as_words=True)
        pairs = _resolved(inquiry, wanted, _described(inquiry, wanted))
    if not pairs:
        return None
    (best, source), confidence = pairs[0], _confidence(wanted, pairs)
    reason = _stated(inquiry, best.setting, source)
    rivals = {
        _same(it): _stated(inquiry, fit.setting, it)
        for fit, it in reversed(pairs)
        if _same(it) != _same(source) and fit.score > 0.7 * best.score
    }
    if unaccounted := _unaccounted(inquiry, wanted, best):
        confidence *= _UNACCOUNTED
        reason += f", but nothing there is about {listed(unaccounted)}"
    if rivals:
        reason += f"; but {'; '.join(list(reversed(rivals.values()))[:3])}"
    shown = [
        (fit, it)
        for fit, it in pairs
        if confidence < 0.9 or (_same(it) == _same(source) and fit.score > 0.6 * best.score)
    ]
    sites = [_site(each, fit.score) for fit, it in shown for each in (it, fit.setting)]
    texts = [wanted.name] if wanted.name else [it.text for it in wanted.words if not it.is_hint]
    command = search_command(texts, [it.path for it in sites])
    return cited(inquiry, sites, confidence, reason, command)
