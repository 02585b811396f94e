"""What the call graph sees of an intent and of the turn before it."""

from __future__ import annotations

from qc.intent.shape import shape_of
from qc.intent.words import words
from qc.learn.matrix import feature_keys, prefixed_keys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.intent.context import Context
    from qc.learn.matrix import Bag

_LETTERS = bytes(c if chr(c).isalpha() or c > 127 else 32 for c in range(256))


def _stems(text: str) -> list[bytes]:
    return [w[:5] for w in text.lower().encode("utf-8", "replace").translate(_LETTERS).split()]


def _bag(prefix: bytes, stems: list[bytes], scale: float) -> Bag:
    keys = prefixed_keys(prefix, stems)
    return keys, scale / max(len(keys), 1) ** 0.5


def bags_of(intent: str, context: Context | None) -> list[Bag]:
    found = words(intent)
    shape = shape_of(found)
    traits = ["", f"length {min(len(intent).bit_length(), 10)}", f"verb {shape.verb}"]
    if context:
        traits += [f"after {op}" for op in context.ops[-3:]]
    return [(feature_keys(traits), 0.7), _bag(b"word ", _stems(intent[:600]), 2.8)]
