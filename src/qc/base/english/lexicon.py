"""Lists English function words by class, and the verbs of requests to a coding agent."""

from __future__ import annotations


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


QUESTION_WORDS = word_set("where what which why how when who")
CONTRACTED_QUESTIONS = {f"{word}s": word for word in ("where", "what", "how", "who")}
COPULAS = word_set("is are was were am be been isnt arent wasnt werent")
DO_FORMS = word_set("do does did dont doesnt didnt")
AUXILIARIES = DO_FORMS | word_set(
    "can could should shall will would may might must have has had cant couldnt shouldnt wont "
    "wouldnt havent hasnt"
)
DETERMINERS = word_set("the a an my our your their its each every some any another no")
# Each may be a whole target, as in "commit this".
POINTERS = word_set("it this that them these those everything both all")
SUBJECTS = word_set("i we you u they he she im ive id ill weve youre youve")
ASSENTS = word_set("yes yeah yep yup y ok okay sure agreed approved lgtm")
# Words that may precede a request's verb. Any word after one of `ANNOUNCERS` is taken for a verb.
ANNOUNCERS = word_set("please pls lets to")
FILLERS = ASSENTS | word_set(
    "now also just then and but so well no nope hmm hm oh ah hey hi great nice cool good perfect "
    "awesome thanks alright right actually maybe first next finally again very quickly sorry "
    "still really probably simply instead"
)
WISHES = word_set("want wanna need like think guess help me us let ahead")
PREPOSITIONS = word_set(
    "of in on at by for from with without into onto about over under between through against"
)
LINKS = word_set(
    "to as after before than or and but if because so while not there here up out off back down "
    "only too more thats theres"
)
FUNCTION_WORDS = QUESTION_WORDS.union(
    CONTRACTED_QUESTIONS,
    COPULAS | AUXILIARIES | DETERMINERS | POINTERS | SUBJECTS,
    ANNOUNCERS | FILLERS | WISHES | PREPOSITIONS | LINKS,
)

LOCATE = "locate"
_VERBS_BY_CLASS = {
    LOCATE: "find search grep locate list show trace track",
    "inspect": "check look read review explain describe see examine inspect investigate analyze "
    "analyse explore research compare verify confirm validate audit debug diagnose summarize "
    "summarise tell give understand evaluate assess consider figure view count suggest plan",
    "mutate": "fix add remove delete update change rename move create write implement make edit "
    "refactor replace set use put extract split simplify improve clean cleanup rewrite drop "
    "document address resolve apply adjust convert migrate modify bump upgrade restore reduce "
    "increase include keep handle wrap inline copy save generate enable disable hide ensure "
    "correct extend reuse print format integrate configure setup get undo",
    "execute": "run rerun test retest build rebuild compile install reinstall start restart stop "
    "kill launch execute deploy lint try retry benchmark continue proceed resume go do finish "
    "publish release",
    "vcs": "commit push pull merge rebase stash checkout cherry-pick squash amend tag revert reset "
    "fetch clone stage diff branch open close switch sync ship git reply respond",
}
VERB_CLASSES = {verb: name for name, verbs in _VERBS_BY_CLASS.items() for verb in verbs.split()}
