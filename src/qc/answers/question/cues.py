"""Lists cues: phrases such as "where is" or "tests for", which say what answer is wanted."""

from __future__ import annotations

from qc.base.english.lexicon import FUNCTION_WORDS, word_set

DEFINITION, CALLERS, MESSAGE, FILE = "definition", "callers", "message", "file"
# These are also kinds of file.
TEST, DOC, EXAMPLE, CONFIG = "test", "doc", "example", "config"
TRANSLATION, CHANGELOG = "translation", "changelog"

# "^" and "$" stand for the start and the end of the intent, "@" for an identifier and "'" for a
# quoted text. A phrase's words are dropped from the subject, but for those marked with "+".
_PHRASES = {
    DEFINITION: "@ defined|@ is defined|@ declared|"
    "defined $|definition of|definition for|definition $|@ definition|declared $"
    "|declaration of|implementation of @|@ implemented|@ implementation|@ source|source of @"
    "|source for @|^ def|^ fn|^ func|^ class|^ struct|^ function|^ enum|^ trait|^ interface"
    "|@ class|@ function|@ method|@ struct|@ trait|@ enum|@ interface|@ type|@ macro|class @"
    "|function @|method @|struct @|trait @|enum @|interface @|type @|macro @|class $|function $"
    "|struct $|trait $|method $|macro $|we define",
    CALLERS: "who calls|what calls|callers|caller of|call sites|callsites|usages|usage of @"
    "|uses of|who uses|uses @|calls @|call @|use @|calls to|calling @|using @|references to"
    "|references @|refs to|@ used|@ called|@ invoked|@ referenced|@ get called|@ gets called"
    "|@ is called|@ is used|@ being called|@ being used|@ get used|invokes @|@ usage|@ references"
    "|@ instantiated|@ rendered|using @ $|@ imported|imports @",
    MESSAGE: "source of this|who raises|what raises|where is this|the error|the warning|^ error|"
    "come from|comes from|coming from|where from|this error|that error|the error '"
    "|this message|the message|this warning|the warning '|the string|the text|raises this"
    "|is this raised|is that raised|is this thrown|what prints|^ grep|^ rg|^ search for",
    FILE: "^ open|^ cat|^ view|^ pull up|file $|^ file|+script $|+template $|+module $|+config $"
    "|+makefile $|+dockerfile $|+workflow $|+readme $",
    TEST: "tests for|test for|tests of|tests that|test that|tests cover|test covers"
    "|tests covering|test covering|test file|test files|test case|test cases|test suite for"
    "|in the tests|in tests|which test|which tests|what test|what tests|we test|i test|tested"
    "|tests $|test $|unit test|unit tests|any tests|a test|regression test|tests around"
    "|tests about|tests on|test class|test function|test method|test helper|test helpers"
    "|test fixture|in the test|by the tests",
    DOC: "docs|doc $|doc on|doc for|doc about|a doc|the doc|which doc|documentation|documented"
    "|we document|+readme|+guide|+tutorial on|+tutorial about|+tutorial for|+tutorial $|+faq"
    "|i mention|we mention|i write about|we write about|we explain|i explain|explained"
    "|we describe|described|we say|i say|did we list|did i|notes on|note about|notes about"
    "|note on|we tell people|we tell users|instructions|written up|write up|man page for"
    "|which page|what page|we note|i note|we recommend|written down|doc explaining|page about"
    "|page on|section on|section about|talk about"
    "|docs explain|docs describe|docs say|docs cover|docs mention|docs discuss|doc explains",
    EXAMPLE: "+example|+examples|+sample|+demo|+benchmark|+benchmarks",
    CONFIG: "+workflow|+ci|+github +actions|+config $|+config file|+dependencies|+dependency"
    "|+makefile|+dockerfile|+cmake|+lint|+pinned",
    TRANSLATION: "+translation file|+translations|+translation $",
    CHANGELOG: "+changelog|+release +notes|+change +log|+release +history|which +release",
}

_FRAMING = word_set(
    "find show locate look looking point tell give see code file files part bit thing things "
    "place places logic stuff piece live lives located happen happens implemented done going "
    "gets got anywhere somewhere anything something exactly whatever repo codebase currently "
    "being responsible kind um uh yo plz thx wondering know remember whether via during within "
    "across such using used s t"
)
FRAME_WORDS = (FUNCTION_WORDS | _FRAMING) - word_set("first next help id down up")

# They can be the subject, but far more often only describe it.
WEAK_WORDS = word_set(
    "function functions method methods class classes module implementation implement implements "
    "handle handles handled handling support mechanism system work works get set make makes "
    "made take takes put use uses define defined defines definition declared figure figures "
    "decide decides determine determines determined helper helpers utility utilities source "
    "based different various specific given new way first next help down up one people inside "
    "flow provide provides perform performs actual main internal internals mention mentions"
)

# Chinese and Japanese question words and particles, longest first.
UNSPACED_FRAME = [
    "在什么地方",
    "哪个文件",
    "哪個檔案",
    "在哪里",
    "在哪儿",
    "在哪裡",
    "哪里",
    "哪裡",
    "在哪",
    "请问",
    "帮我",
    "我们",
    "代码",
    "实现",
    "定义",
    "的",
    "是",
    "吗",
    "呢",
    "どこにありますか",
    "どこですか",
    "されている",
    "されています",
    "している",
    "ですか",
    "ますか",
    "どこで",
    "どこに",
    "どこ",
]

# By a phrase's first two words, or its only one.
_by_opening: dict[tuple[str, ...], list[tuple[str, list[str], list[int]]]] = {}
for _cue, _phrases in _PHRASES.items():
    for _phrase in _phrases.split("|"):
        _words = _phrase.replace("+", "").split()
        _framing = [n for n, word in enumerate(_phrase.split()) if word.isalpha()]
        _by_opening.setdefault(tuple(_words[:2]), []).append((_cue, _words, _framing))


def find_cues(words: list[str]) -> tuple[frozenset[str], set[int]]:
    """Finds what the lower-case `words` ask for, and the positions of the words that say so."""
    padded = ["^", *words, "$"]
    cues, framing = set[str](), set[int]()
    for at, word in enumerate(padded):
        alone, paired = (word,), tuple(padded[at : at + 2])
        for cue, phrase, dropped in (*_by_opening.get(alone, ()), *_by_opening.get(paired, ())):
            if padded[at : at + len(phrase)] == phrase:
                cues.add(cue)
                framing.update(at - 1 + offset for offset in dropped)
    return frozenset(cues), framing
