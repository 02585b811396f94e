"""Immutable records for the path of `ask`, where importing `dataclasses` costs too much."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self, dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda cls: cls


@dataclass_transform(frozen_default=True)
class Frozen:
    """Subclass it as you would write a frozen dataclass: annotated fields, then defaults."""

    _fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls._fields = (*cls._fields, *cls.__annotations__)

    def __init__(self, *values: object, **named: object) -> None:
        fields, state = self._fields, self.__dict__
        state.update(zip(fields, values, strict=False), **named)
        if len(state) != len(values) + len(named) or any(name not in fields for name in named):
            raise TypeError(f"{type(self).__name__} takes each of {fields} once")
        for name in fields[len(values) :]:
            if not hasattr(self, name):
                raise TypeError(f"{type(self).__name__} needs {name!r}")

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}

    def replace(self, **changes: object) -> Self:
        return type(self)(**{**Frozen.as_dict(self), **changes})

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash(tuple(Frozen.as_dict(self).values()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.as_dict().items())
        return f"{type(self).__name__}({fields})"
