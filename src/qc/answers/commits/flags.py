"""Answers for a command-line flag, which code may declare without its dashes, or as a field."""

from __future__ import annotations

from collections.abc import Sequence

from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import Checkout
from qc.answers.commits.needles import Needle
from qc.answers.commits.rounds import Search
from qc.answers.commits.texts import LEAST_IN_USE, holders, of_text
from qc.answers.findings import Finding
from qc.answers.question.names import Name
from qc.planning import actions as a


def _needle(text: str) -> Needle:
    return Needle(text, name=Name(text))


def _source_has(checkout: Checkout, text: str, forms: Sequence[str]) -> bool:
    files = (it.file for it in holders(checkout, _needle(text)) if it.file.prior > LEAST_IN_USE)
    return any(form.encode() in file.text for file in files for form in forms)


def _at_most(chance: float, finding: Finding | None) -> Finding | None:
    return finding and finding._replace(confidence=min(finding.confidence, chance))


def of_flag(checkout: Checkout, flag: str, action: str) -> Search[Finding | None]:
    bare = flag.removeprefix("--")
    field = bare.replace("-", "_")
    if field == bare:  # One word is too common to be sought without its dashes.
        is_written = _source_has(checkout, flag, [f'"{flag}', f"'{flag}", f"{flag})"])
        finding = yield from of_text(checkout, _needle(flag), action)
        is_told = finding and any(flag in it.subject for it in finding.commits[:1])
        return finding if is_written or is_told else _at_most(v.UNSURE, finding)
    written = yield from of_text(checkout, _needle(bare), action)
    is_declared = _source_has(checkout, bare, [f'"{bare}"', f"'{bare}'", f'"{flag}', f"'{flag}"])
    # In Rust, `"--flag` is mostly a test's argument, and the field is what declares it.
    is_derived = _source_has(checkout, field, ["#[arg(", "#[clap(", "#[structopt("])
    is_field = is_derived or (not is_declared and _source_has(checkout, field, [field]))
    if written and not (is_field and action == a.ADDED):
        return written
    derived = yield from of_text(checkout, _needle(field), action)
    if written and derived and written.commits[:1] == derived.commits[:1]:
        return written
    return _at_most(v.LIKELY, derived) or written
