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
# How people put it, and then how code does. These hold in that direction only. "_" is a blank.
_PLAIN_WORDS = """
add_up sum total accumulate aggregate|allowlist whitelist allow|analyse analyze|analysis analyze
answer response reply respond|ask prompt query request|assemble build|attempt try retry
authenticate login|autocomplete completion complete suggest|backend server api|bad invalid malformed
become convert|behaviour behavior|big large|blacklist blocklist deny|blocklist blacklist deny block
broken invalid dead corrupt|calculation calculate compute|canonicalise normalize canonical
canonicalize normalize|cap limit max|catalogue catalog|centre center|checksum hash digest
choose select pick resolve|chunk split batch|clash conflict collision|clean_up cleanup
collect gather|collision conflict|combine aggregate join|command_line cli arg argv
comparison compare|complain warn error|compute calculate calc|concurrent parallel|conflict collision
conversion convert|cost price|credential cred secret|current_directory cwd|cut truncate trim
dead broken stale|decide should|decryption decrypt|dedupe dedup deduplicate duplicate unique
deduplicate dedup dedupe|deep depth|deletion delete|denylist blocklist blacklist|dialog modal
discover find scan|discovery discover|divide split partition|draw render paint
duplicate dedupe deduplicate|edit_distance levenshtein|email mail|endpoint route handler
enforce check validate|environment_variable env getenv|escape quote sanitize
expiration expire expiry ttl|expire expiry ttl stale|expiry expire ttl|failure fail error
figure_out detect determine resolve infer|file_name filename|file_system fs
fill populate interpolate|find resolve discover locate|find_out detect get resolve
fingerprint hash digest|fix repair|friendly human readable|frontend client ui web
garbage_collection gc|gather collect|generate create build|get_rid remove delete drop|give_up abort
grey gray|guess infer detect|hash digest checksum sha|hide redact|human readable pretty
hung hang stuck|issue generate create|join merge concat|keep store retain|keep_track track record
key_binding keymap shortcut|kick_off start trigger|kill terminate stop|latest newest recent last
leftover orphan stale|limit cap throttle|link url href|locate find resolve|log logger
log_in login auth|log_out logout|make_sure ensure validate check|many multiple
measure duration metric|migrate upgrade|mint issue create|missing absent|misspelled typo similar
mistype typo similar|modal dialog|multiple multi|nested depth|newest latest recent
normalize canonical|notice detect|notification notify|notify notification alert|obfuscate mask
obscure mask redact obfuscate|old legacy stale|older legacy|outdated stale
paginate page cursor offset|pagination page cursor offset|parallel concurrent|percent pct
percentage percent pct|periodic interval schedule cron tick|permission perm access|photo image
pick resolve|picture image|placeholder template interpolate|popup modal dialog popover
prevent guard reject|price cost pricing|produce generate create|pull_request pr
put_together build assemble compose|quote escape|rate_limit throttle|readable human pretty format
recent latest|recognise detect|recognize detect|recovery recover|redact scrub sanitize
refuse reject deny|registration register|regular_expression regex regexp
reject invalid validate deny|remember save store persist cache|removal remove|render draw|repair fix
replace substitute|reply response answer|restore load|right_click context|same_time concurrent lock
sanitise sanitize|sanitize clean escape|schedule cron|scrub redact sanitize|secret credential token
several multiple multi|shell_out exec spawn command|shortcut hotkey keybinding
shorten truncate abbreviate|sign_in login auth|sign_out logout|sign_up register signup
signature sign sig|site domain host|sniff detect|source_map sourcemap|spend cost budget|spot detect
stale outdated expire|standard_input stdin|standard_output stdout|start_up start init
strip remove trim|stuck stale hang|substitute replace interpolate|suggestion suggest hint
switch_off disable|synchronise sync|throttle limit limiter rate|throw_away discard drop
time_out timeout|time_zone tz|timezone tz|tolerate lenient ignore|total sum aggregate
transform convert|translate convert|truncate trim|turn convert|turn_off disable|turn_on enable
typo similar suggest|uncommitted dirty|unique dedupe distinct|upload put|username user
utilisation utilization|validate valid|validation valid|verify valid validate|voice speech
weak insecure unsafe|website domain url|whitelist allowlist allow
work_out detect determine resolve compute calculate|working_directory cwd|wrong invalid mismatch
"""
# Questions are often passive, and code is in the imperative.
IRREGULAR_VERBS = {
    "built": "build", "rebuilt": "rebuild", "sent": "send", "written": "write", "wrote": "write",
    "rewritten": "rewrite", "overwritten": "overwrite", "overridden": "override", "hidden": "hide",
    "thrown": "throw", "caught": "catch", "chosen": "choose", "drawn": "draw", "shown": "show",
    "kept": "keep", "held": "hold", "ran": "run", "bound": "bind", "frozen": "freeze",
    "woken": "wake", "torn": "tear", "taken": "take", "broken": "break", "spun": "spin",
    "made": "make", "found": "find", "told": "tell", "laid": "lay", "given": "give", "met": "meet",
    "stolen": "steal", "forgotten": "forget", "paid": "pay", "spent": "spend", "lost": "lose",
}  # fmt: skip

_synonyms: dict[bytes, list[bytes]] = {}


def synonyms_of(stem: bytes) -> list[bytes]:
    """Returns the synonyms of a term, or of two with a blank between them.

    The first word of a group stands for all the others, and each of them for the first.
    """
    if not _synonyms:
        found: dict[bytes, list[bytes]] = {}
        for group in _GROUPS.strip().replace("\n", "|").split("|"):
            first, *others = (terms[-1] for _, _, terms in tokenise(group.encode()))
            found.setdefault(first, []).extend(others)
            for other in others:
                found.setdefault(other, []).append(first)
        for group in _PLAIN_WORDS.strip().replace("\n", "|").split("|"):
            (*parts, whole), *meant = (terms for _, _, terms in tokenise(group.encode()))
            found.setdefault(b" ".join(parts) or whole, []).extend(terms[-1] for terms in meant)
        _synonyms.update(found)
    return _synonyms.get(stem, [])
