"""Holds each language's rules for finding what a name means."""

from typing import NamedTuple


class Rules(NamedTuple):
    """Describes name lookup in a `family` of languages, whose files can refer to each other."""

    family: str
    # The words for the current instance, its type, and its base. `constructors` are method names.
    selves: tuple[str, ...] = ("this",)
    own_types: tuple[str, ...] = ()
    supers: tuple[str, ...] = ("super",)
    constructors: tuple[str, ...] = ()
    # A bare name may be a member of the type around it.
    implicit_this: bool = False
    # A bare name may also be a member of an object that is not written, as in a block of a DSL.
    hidden_receivers: bool = False
    # Every file's top-level names are visible everywhere, with no import.
    shared_names: bool = False
    # An import of a module, with no alias, brings in all of its names.
    imports_all: bool = False
    # Other files may add members to a type, even to a library's.
    open_types: bool = False
    # An object has only the members that its declared type has.
    closed_types: bool = False
    # A type may satisfy an interface without naming it.
    structural: bool = False
    # A module is an object, so `x.name` may be a top-level function.
    modules_are_values: bool = False
    # A function is called by naming it, with no brackets.
    bare_calls: bool = False
    # An object is only built with `new`, so any other call of a capitalised name is a function's.
    needs_new: bool = False
    # Methods of one name may differ in their parameters, and then do not hide each other.
    overloads: bool = False


_SELF = ("self",)
_JAVASCRIPT = Rules(
    "javascript",
    constructors=("constructor",),
    structural=True,
    modules_are_values=True,
    needs_new=True,
)
_C = Rules("c", selves=(), shared_names=True, closed_types=True)
_KOTLIN = Rules(
    "jvm",
    constructors=("constructor",),
    implicit_this=True,
    hidden_receivers=True,
    open_types=True,
    overloads=True,
)

# fmt: off
_RULES = {
    "python": Rules("python", _SELF, ("cls",), constructors=("__init__", "__new__"),
                    structural=True, modules_are_values=True),
    **dict.fromkeys(("javascript", "typescript", "tsx", "svelte", "astro"), _JAVASCRIPT),
    "vue": _JAVASCRIPT._replace(hidden_receivers=True),
    "go": Rules("go", (), supers=(), closed_types=True, structural=True),
    "rust": Rules("rust", _SELF, ("Self",), (), open_types=True),
    "java": Rules("jvm", implicit_this=True, closed_types=True, needs_new=True, overloads=True),
    "kotlin": _KOTLIN,
    "scala": _KOTLIN._replace(constructors=("this",), bare_calls=True),
    "csharp": Rules("csharp", supers=("base",), implicit_this=True, imports_all=True,
                    open_types=True, needs_new=True, overloads=True),
    "c": _C,
    "cpp": _C._replace(selves=("this",), implicit_this=True, open_types=True, closed_types=False),
    "objective-c": _C._replace(selves=_SELF, closed_types=False, hidden_receivers=True),
    "swift": Rules("swift", _SELF, ("Self",), constructors=("init",), implicit_this=True,
                   hidden_receivers=True, shared_names=True, open_types=True, overloads=True),
    "ruby": Rules("ruby", _SELF, constructors=("initialize",), implicit_this=True,
                  hidden_receivers=True, shared_names=True, open_types=True,
                  modules_are_values=True, bare_calls=True),
    "php": Rules("php", ("$this",), ("self", "static"), ("parent",), ("__construct",),
                 shared_names=True, needs_new=True),
    "dart": Rules("dart", implicit_this=True, hidden_receivers=True, imports_all=True,
                  open_types=True),
    "lua": Rules("lua", _SELF, shared_names=True, modules_are_values=True),
    "elixir": Rules("elixir", (), ("__MODULE__",), hidden_receivers=True, modules_are_values=True),
    "haskell": Rules("haskell", (), imports_all=True, hidden_receivers=True, bare_calls=True),
    "zig": Rules("zig", (), implicit_this=True, hidden_receivers=True, modules_are_values=True),
}
# fmt: on
CONSTRUCTORS = frozenset(name for rules in _RULES.values() for name in rules.constructors)


def rules_of(language: str) -> Rules:
    """Gives a language's rules. With none listed, any name of that language may be meant."""
    return _RULES.get(language) or Rules(
        language, hidden_receivers=True, shared_names=True, modules_are_values=True
    )
