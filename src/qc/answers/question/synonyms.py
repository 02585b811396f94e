"""Lists words that people and code use for the same thing. Model-written."""

from __future__ import annotations

from qc.index.tokeniser import tokenise

_GROUPS = """
add append insert|address addr|allocate alloc|application app|argument arg param parameter
attribute attr property|authentication auth login|authorization auth permission|backend driver
boolean bool|buffer buf|build compile|calculate compute calc|callback cb|cancel abort
certificate cert|character char|check validate verify|child subprocess spawn|clean cleanup purge
close shutdown|color colour|column col|command cmd|compare cmp diff|compress gzip zip
configuration config setting conf cfg|connection conn|constant const|context ctx|convert coerce
copy clone|count num|create make new build|current cur|database db|declaration decl
default fallback|delete remove rm drop|dependency dep requirement|description desc
deserialize load decode|destination dest dst|detect guess infer|dictionary dict map
directory dir folder|display show render print|document doc|download fetch|duplicate dup dedup
element elem|environment env environ|error err exception|evaluate eval|exception exc error
execute exec run|exit quit|expression expr|extension ext|fail error|filesystem fs
find search lookup|flag option|format fmt|function func fn|generate gen|identifier id ident
ignore skip exclude|image img|implementation impl|index idx|information info|initialize init setup
integer int|interval period|invoke call|iterate iter loop|javascript js|keyword kw|language lang
launch start spawn open|length len size|library lib|limit max|load read|lock mutex|manager mgr
markdown md|maximum max|memory mem|merge combine|message msg|minimum min|number num|object obj
option opt flag|package pkg|parameter param arg|password passwd pwd|pause suspend|pick choose select
pointer ptr|position pos|previous prev|process proc|python py|queue enqueue|random rand
receive recv|reference ref|regex regexp pattern|register add|repository repo|request req
response resp|restart reload|retry backoff|save store write persist|send emit write|sequence seq
serialize dump encode|server srv|signal sig|socket sock|sort order|source src|specification spec
split separate|start begin|statement stmt|statistics stats metric|stop terminate kill|string str
synchronize sync|system sys|template tmpl|temporary temp tmp|terminal tty term console
throttle ratelimit|timeout deadline|transaction tx txn atomic|translation i18n locale
typescript ts|update refresh|url uri|utility util helper|value val|variable var|wait sleep block
warning warn|watch monitor|websocket ws|windows win win32|wrap wrapper|macos darwin osx mac
changelog changes history news|license licence copying|mask redact censor hide|mock fake stub dummy
"""
# Questions are often passive, and code is in the imperative.
IRREGULAR_VERBS = {
    "built": "build", "rebuilt": "rebuild", "sent": "send", "written": "write", "wrote": "write",
    "rewritten": "rewrite", "overwritten": "overwrite", "overridden": "override", "hidden": "hide",
    "thrown": "throw", "caught": "catch", "chosen": "choose", "drawn": "draw", "shown": "show",
    "kept": "keep", "held": "hold", "ran": "run", "bound": "bind", "frozen": "freeze",
    "woken": "wake", "torn": "tear", "taken": "take", "broken": "break", "spun": "spin",
}  # fmt: skip

_synonyms: dict[bytes, list[bytes]] = {}


def synonyms_of(stem: bytes) -> list[bytes]:
    """Returns a term's synonyms.

    The first word of a group stands for all the others, and each of them for the first.
    """
    if not _synonyms:
        found: dict[bytes, list[bytes]] = {}
        for group in _GROUPS.strip().replace("\n", "|").split("|"):
            first, *others = (terms[-1] for _, _, terms in tokenise(group.encode()))
            found.setdefault(first, []).extend(others)
            for other in others:
                found.setdefault(other, []).append(first)
        _synonyms.update(found)
    return _synonyms.get(stem, [])
