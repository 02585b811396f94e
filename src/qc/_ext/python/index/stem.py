"""Cuts an English word's endings, so that its forms share one term and other words do not."""

import re

# In each pass the first rule that fits is applied: suffix, replacement, least letters before it.
_PASSES = [
    [
        (rule[0].encode(), rule[1].encode(), int(rule[2]))
        for rule in re.findall(r"(\w+)>(\w*):(\d)", p)
    ]
    for p in (
        "ies>y:2 sses>ss:1 ss>ss:0 us>us:0 sis>sis:0 alias>alias:0 https>https:0 s>:3",
        "ied>y:2 eed>eed:0 setting>setting:0 ing>:3 ed>:3 ically>ic:3 ly>:5",
        "ification>ify:2 ation>ate:3 ator>ate:3 ssion>ss:4 olution>olv:3 tion>t:4 ier>y:4"
        " header>header:0 er>:4 tor>t:3 ssor>ss:4",
        "ie>y:3 e>:3",
        "at>:5 ment>:5 lis>liz:4 nis>niz:4 mis>miz:4 ris>riz:4 ell>el:3 oll>ol:4",
    )
]
# These only look like forms of another word: a docker does not dock, and a lens is no len.
KEPT_WHOLE = frozenset(
    b"""
    always apartment atlas axios banner bearer bearing bias blender booking bother bring broker
    buffer bumper buster butter canvas ceiling center chaos chapter cluster commitment compartment
    complement compliment composition computer contention corner cors customer department differ
    direction director distinction docker drawer driver during emacs embed engineer evening factor
    filter flower flutter folder footer former ftps hammer hamster heading hsts hundred iaas imaps
    implement jaeger jenkins kubernetes ladder ldaps ledger lens letter litter liver locale lumber
    macos manner master matter means meeting mentor mister monster morning nats news number paas
    packer pandas pepper permission ponder position poster postgres prefer prettier production
    profession projection proper quarter rails rancher reaction reactor redis register render restor
    saas sacred sector series shoulder shower shred silver slipper sliver smtps species spring
    statement sticker sting string suite summer supper swagger sweater swing tender thing timber
    tinder toaster tractor trailer transfer travis twitter vector winner winter wither
    """.split()
)
# One syllable that ends in a vowel and a consonant. An "e" makes it another word: strip, stripe.
_SHORT = re.compile(rb"[^aeiouy]*[aeiouy][^aeiouywx]")


def stem(term: bytes) -> bytes:
    if len(term) < 4 or not term.isalpha():
        return term
    lost_a_vowel = False
    for rules in _PASSES:
        for suffix, replacement, least in rules:
            if term.endswith(suffix) and len(term) >= len(suffix) + least:
                if term in KEPT_WHOLE:
                    return term
                term = term.removesuffix(suffix) + replacement
                lost_a_vowel |= not replacement and suffix[0] in b"ei"
                break
    if not lost_a_vowel:
        return term
    if len(term) > 3 and term[-1] == term[-2] and term[-1] in b"bdgmnprt":
        return term[:-1]
    return term + b"e" if _SHORT.fullmatch(term) else term
