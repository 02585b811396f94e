"""The base of the public dataclasses, which gives them `as_dict` and `replace`."""

from __future__ import annotations

import dataclasses
from typing import Any, Self


@dataclasses.dataclass(frozen=True)
class Record:
    def as_dict(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def replace(self, **changes: Any) -> Self:
        """Does what `dataclasses.replace` does, several times as fast."""
        if unknown := changes.keys() - vars(self).keys():
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)!r}")
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), **changes)
        return changed
