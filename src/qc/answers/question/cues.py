"""Names the cues, which say what answer is wanted, and lists the words that are no subject.

A plan gives most cues. Only those for a kind of file are read from the words.
"""

from __future__ import annotations

from itertools import pairwise

from qc.base.english.lexicon import FUNCTION_WORDS, word_set

DEFINITION, MESSAGE, FILE, FUNCTION, TYPE = "definition", "message", "file", "function", "type"
# These are also kinds of file.
TEST, DOC, EXAMPLE, CONFIG = "test", "doc", "example", "config"
TRANSLATION, CHANGELOG = "translation", "changelog"

# "_" stands for the blank in a name of two words.
_NAMES_BY_KIND = {
    TEST: "tests tested unit_test regression_test test_file test_files test_case test_cases "
    "test_class test_function test_method test_helper test_helpers test_fixture",
    DOC: "docs documentation documented readme guide tutorial faq instructions man_page",
    EXAMPLE: "example examples sample demo benchmark benchmarks",
    CONFIG: "workflow ci github_actions config_file dependencies dependency makefile dockerfile "
    "cmake lint pinned",
    TRANSLATION: "translations translation_file",
    CHANGELOG: "changelog change_log release_notes release_history",
}
_KINDS = {name: kind for kind, names in _NAMES_BY_KIND.items() for name in names.split()}
# These say only where to look, so a file need not hold them.
KIND_ONLY_WORDS = word_set("tests tested docs documentation documented instructions")
# Outside a plan's topic, these say what is wanted. Within it they are ordinary words.
_ASKING_WORDS = {
    TEST: "test spec specs",
    DOC: "doc explain explained describe described mention mentioned note notes",
    MESSAGE: "error warning message raises raised thrown prints grep",
    DEFINITION: "defined declared definition declaration",
}
CUES_OF_ASKING_WORDS = {word: cue for cue, words in _ASKING_WORDS.items() for word in words.split()}
# A description that ends in one of these is of a file.
FILE_NOUNS = word_set("file script template module config makefile dockerfile workflow readme")
BEFORE_A_NOUN = word_set("where wheres is are the a our my find show me please")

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
    "flow provide provides perform performs actual main internal internals mention mentions "
    "turn turns turned turning come comes came become becomes together same already past keep "
    "keeps kept decided deciding getting putting making taken ask asks asked sure rid own other "
    "ones whole go goes properly tells told"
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


def kinds_named(words: list[str]) -> frozenset[str]:
    """Lists the kinds of file that some lower-case words speak of."""
    return frozenset(filter(None, map(_KINDS.get, (*words, *map("_".join, pairwise(words))))))
