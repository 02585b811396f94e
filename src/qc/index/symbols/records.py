"""Declares what an outline is made of. Lines count from 1, and a span includes its last line."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

Kind = Literal[
    "class",
    "struct",
    "interface",
    "enum",
    "type",
    "module",
    "function",
    "method",
    "constructor",
    "macro",
    "field",
    "variable",
    "constant",
    "variant",
    "alias",
    "resource",
    "section",
    "key",
]
Role = Literal["call", "import", "assignment", "type", "use", "mention"]

TYPE_KINDS = frozenset({"class", "struct", "interface", "enum", "type"})
CALLABLE_KINDS = frozenset({"function", "method", "constructor", "macro"})

# What a marked name is, by its number in `Facts.marks`. Where two apply, the earlier holds.
MARKS: tuple[Role | None, ...] = (None, "import", "assignment", "call", "type", "use")
DEFINITION, IMPORT, ASSIGNMENT, CALL, TYPE, USE = range(len(MARKS))


class Symbol(NamedTuple):
    """Describes a definition. Its name is on `line`; `start` is where its comment begins.

    `owner` joins the enclosing types and modules with dots. `supertypes` are bare names. A
    declaration is a prototype or a signature with no body, and a local is inside a function.
    """

    name: str
    kind: Kind
    owner: str
    supertypes: tuple[str, ...]
    line: int
    start: int
    end: int
    is_declaration: bool = False
    is_local: bool = False


class Reference(NamedTuple):
    """Describes an occurrence of a name other than its definition.

    `qualifier` is what stands before it, joined with dots: "a.b" in `a::b::name`. It is "?" if
    that is an expression, as in `make().name`. `at` is the name's offset.
    """

    name: str
    role: Role
    line: int
    qualifier: str = ""
    at: int = 0


class Import(NamedTuple):
    """Describes an import or a re-export. `module` is spelled as in the source.

    `name` is "" for the module itself and "*" for all that is in it. `alias` is the new name, if
    one is given. A default import has the name "default".
    """

    module: str
    name: str
    alias: str
    line: int


class Extension(NamedTuple):
    """Describes a block that adds to a type defined elsewhere, such as `impl Trait for Type`.

    `trait` is "" if it only adds members, and `type` is "" for an anonymous class.
    """

    type: str
    trait: str
    line: int
    start: int
    end: int


class Facts(NamedTuple):
    """Holds all that is known of one text, without the text.

    `marks[i]` tells what the name at byte `offsets[i]` is. `prose` (comments and strings) and
    `importing` (import statements) are ascending offsets at which such a region opens or closes.
    `innermost[line]` is the number of the smallest symbol around a line that is not local, or -1.
    `bound` and `bindings` are the two tables of `Bindings`.
    """

    symbols: Sequence[Symbol] = ()
    imports: Sequence[Import] = ()
    extensions: Sequence[Extension] = ()
    package: str = ""
    complete: bool = True
    marks: bytes = b""
    bound: Mapping[str, tuple[int, int]] = {}
    offsets: Sequence[int] = ()
    prose: Sequence[int] = ()
    importing: Sequence[int] = ()
    innermost: Sequence[int] = ()
    bindings: Sequence[int] = ()
