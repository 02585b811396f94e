"""Reads the samples: a source text, a line of dashes, and the outline that it must have."""

from pathlib import Path
from typing import get_args

from qc.index.symbols import Kind

RULE = "\n-------- outline --------\n"
SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.txt"))


def read_sample(path):
    """Gives the name that the sample's file would have, its text, and the expected listing."""
    source, _, expected = path.read_text().partition(RULE)
    return path.stem, source.encode(), expected


def listing(outline):
    """Writes out all that an outline holds, except references that are plain uses."""
    rows = [f"language {outline.language}"]
    rows += [f"package {outline.package}"] if outline.package else []
    for it in outline.symbols:
        notes = [f"in {it.owner}"] if it.owner else []
        notes += [f"< {', '.join(it.supertypes)}"] if it.supertypes else []
        notes += ["declared"] * it.is_declaration + ["local"] * it.is_local
        span = f" ({it.start}-{it.end})" if it.start != it.end else ""
        rows.append(" ".join([f"{it.line}{span} {it.kind} {it.name}", *notes]))
    rows += [f"{it.line} import {it.module!r} {it.name!r} {it.alias!r}" for it in outline.imports]
    rows += [f"{it.line} extension {it.type!r} {it.trait!r}" for it in outline.extensions]
    references = outline.references_in(1, 1000)
    for role in ("call", "assignment", "type"):
        names = (f"{it.qualifier}.{it.name}".lstrip(".") for it in references if it.role == role)
        if joined := " ".join(dict.fromkeys(names)):
            rows.append(f"{role}: {joined}")
    return "\n".join(rows) + "\n"


def check_well_formed(outline, text):
    """Asserts what must hold of any outline, however broken its text."""
    lines = text.split(b"\n")
    assert [it.line for it in outline.symbols] == sorted(it.line for it in outline.symbols)
    for it in (*outline.symbols, *outline.extensions):
        assert 1 <= it.start <= it.line <= it.end <= len(lines), it
    for it in outline.symbols:
        assert it.name, it
        assert it.kind in get_args(Kind), it
        assert it.is_local or outline.enclosing(it.line), it
    assert all(1 <= it.line <= len(lines) for it in outline.imports)
    for it in outline.references_in(1, len(lines)):
        assert it.name in lines[it.line - 1].decode(errors="replace"), it
