"""Holds what is known of code outside the tree: its usual names, and how its containers behave."""

from __future__ import annotations

import builtins
import os
from functools import cache

from qc.answers.question.names import fold
from qc.answers.relations.binding.annotations import LIST, MAP, TUPLE
from qc.answers.relations.binding.meanings import Library, Value
from qc.base.english.lexicon import word_set

# Types that say nothing of a value, and bases that give a class no members worth a question.
UNTYPED = word_set(
    """Any any unknown object Object dynamic mixed never interface AnyObject id var auto
    InstanceType ReturnType TypeParam"""
)
EMPTY_BASES = word_set("object Object ABC Generic Protocol")
# The languages unwrap these, or the wrapping says nothing of the members.
WRAPPERS = word_set(
    """Optional Final ClassVar Annotated Required NotRequired InitVar Mapped Awaitable Promise
    PromiseLike Readonly NonNullable Partial Pick Omit Awaited Task ValueTask Box Rc Arc Pin Cow
    Ref RefMut MutexGuard unique_ptr shared_ptr"""
)
# Built-in functions whose result has the type that they are given.
CASTS = {
    "python": ("cast",),
    "go": ("new", "make"),
    "c": ("static_cast", "dynamic_cast", "reinterpret_cast", "make_unique", "make_shared"),
}
KEEPING_THE_TYPE = {"rust": word_set("clone to_owned as_ref as_mut borrow borrow_mut")}
# An instance of some type of a library's.
OPAQUE = Library(("?",), is_instance=True)

_BUILT_INS = {
    "python": frozenset(dir(builtins)),
    "javascript": word_set(
        """alert atob blur btoa close confirm define escape eval fetch find focus isFinite isNaN
        open parseFloat parseInt postMessage print prompt require scroll setInterval setTimeout
        clearInterval clearTimeout stop after before context describe expect it suite test"""
    ),
    "go": word_set(
        "append cap clear close copy delete len make max min new panic print println recover"
    ),
    "rust": word_set("drop"),
}
_STRINGS = word_set("string str String bytes StringBuilder")
_SEQUENCES = word_set(
    f"""{LIST} list List Array ReadonlyArray ArrayList LinkedList MutableList Sequence Seq Iterable
    Iterator AsyncIterable AsyncIterator IterableIterator Collection Set set HashSet TreeSet
    frozenset ReadonlySet MutableSet Deque deque ArrayDeque Queue Stack Vec VecDeque vector IList
    IEnumerable ICollection IReadOnlyList Stream"""
)
_MAPS = word_set(
    f"""{MAP} dict Dict Mapping MutableMapping defaultdict OrderedDict Map ReadonlyMap WeakMap
    HashMap LinkedHashMap TreeMap ConcurrentHashMap ConcurrentMap MutableMap BTreeMap Record
    Dictionary IDictionary unordered_map"""
)
_BOXES = word_set("Option Optional Result Mutex RwLock RefCell Cell optional ThreadLocal Supplier")
_GIVING_AN_ELEMENT = word_set(
    """get pop popleft shift first last next peek poll find at front back setdefault getFirst
    getLast computeIfAbsent getOrDefault First Last FirstOrDefault Single"""
)
_GIVING_THE_ELEMENTS = word_set(
    """values iter iter_mut into_iter iterator stream filter slice sort sorted reverse reversed copy
    clone concat subList toList Values Where ToList"""
)
_UNWRAPPING = word_set("unwrap expect get orElse orElseThrow value borrow borrow_mut unwrap_or")
_OF_A_BOX = _UNWRAPPING | word_set(
    """lock read write as_ref as_mut take clone map map_err map_or and_then or_else ok ok_or
    err filter is_some is_none is_ok is_err unwrap_or_else unwrap_or_default iter
    into_iter into has_value"""
)


@cache
def _usual_names() -> frozenset[str]:
    with open(f"{os.path.dirname(__file__)}/library_names.txt", encoding="utf-8") as file:
        lines = file.read().splitlines()
    return frozenset(name for line in lines if not line.startswith("#") for name in line.split())


def may_be_a_librarys(name: str) -> bool:
    """Says whether standard libraries and common frameworks use a name, in any spelling."""
    return len(name) < len("abc") or name.startswith("__") or fold(name) in _usual_names()


def may_be_built_in(name: str, family: str) -> bool:
    """Says whether a function of this name may be there with no import."""
    is_known = family in _BUILT_INS and not name[:1].isupper()
    return name in _BUILT_INS[family] if is_known else may_be_a_librarys(name)


def is_plain_data(type: Library) -> bool:
    """Recognises a string, a number or a container, which has no members but its own."""
    name = type.path[-1]
    return name in _STRINGS or name in _SEQUENCES or name in _MAPS or name in (TUPLE, "number")


def element_of(container: Library, access: str) -> Value:
    """Gives what a "loop" over a container yields, or what an "index" into it gives."""
    name, arguments = container.path[-1], container.arguments
    if container == OPAQUE or (name in _STRINGS and container.is_instance):
        return container
    if not arguments:
        return None
    if name in _MAPS:
        return arguments[-1] if access == "index" else None
    is_uniform = name == TUPLE and len(arguments) == 2 and arguments[1] is None
    return arguments[0] if name in _SEQUENCES or is_uniform else None


def wrapped_by(receiver: Library, member: str) -> tuple[bool, Value]:
    """Says whether a member may be that of a wrapped value, and gives the value if it surely is.

    Rust and C++ look through many types, and `?` or a pattern unwraps an option.
    """
    name = receiver.path[-1]
    if not receiver.arguments or name in _SEQUENCES or name in _MAPS or name == TUPLE:
        return False, None
    if name in _BOXES:
        return member not in _OF_A_BOX, receiver.arguments[0]
    return True, None


def attribute_of(receiver: Library, name: str) -> Value:
    if receiver.path[-1] in _MAPS and name in ("values", "Values"):
        return Library((LIST,), receiver.arguments[-1:], is_instance=True)
    return receiver if receiver == OPAQUE else None


def result_of(receiver: Library, method: str, family: str) -> Value:
    """Gives what a method of a library's object returns."""
    name, arguments = receiver.path[-1], receiver.arguments
    if name in _BOXES and arguments:
        is_wrapped = method in ("lock", "read", "write", "as_ref", "as_mut", "take", "clone")
        return arguments[0] if method in _UNWRAPPING else receiver if is_wrapped else None
    if (name in _SEQUENCES or name in _MAPS) and arguments:
        elements = arguments[-1:] if name in _MAPS else arguments[:1]
        if method in _GIVING_AN_ELEMENT:
            is_optional = family == "rust"
            return Library(("Option",), elements, is_instance=True) if is_optional else elements[0]
        if method == "items" and name in _MAPS:
            return Library((LIST,), (Library((TUPLE,), arguments, True),), is_instance=True)
        if method == "values" or (method in _GIVING_THE_ELEMENTS and name in _SEQUENCES):
            return Library((LIST,), elements, is_instance=True)
        return None
    # Only a generic library can hand back one of the tree's types, and Go has few.
    return OPAQUE if (family == "go" or name in _STRINGS) and not arguments else None


def made_by(function: Library, arguments: tuple[Value, ...], family: str) -> Value:
    """Gives what a call of a library's function or type returns."""
    name = function.path[-1]
    if family == "go":
        is_generic = function.path[0] in ("slices", "maps", "append", "min", "max", "cmp")
        return None if is_generic or len(function.path) > function.imported + 1 else OPAQUE
    # In C and C++, functions and macros have capitals too.
    is_type = name[:1].isupper() and not (family == "c" and not arguments)
    is_stand_in = name.endswith(("Mock", "Proxy")) or name in ("Some", "Ok", "Depends", "Field")
    if function.is_instance or not is_type or is_stand_in:
        return None
    return function._replace(arguments=arguments, is_instance=True)
