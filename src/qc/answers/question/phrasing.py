"""Lists the wordings of a question about a symbol, and the relation that each asks for."""

from __future__ import annotations

from qc.base.english.lexicon import word_set

# A bare name or "where is X" asks for `PLACE`: the definition, or failing that any occurrence.
PLACE, DEFINITION, CALLERS, USES = "place", "definition", "callers", "uses"
SUBTYPES, IMPORTERS = "subtypes", "importers"
CALLEES, OUTLINE, TESTS, IMPACT = "callees", "outline", "tests", "impact"


def _phrases(by_relation: dict[str, str]) -> dict[tuple[str, ...], str]:
    rows = by_relation.items()
    return {
        tuple(phrase.split()): relation for relation, text in rows for phrase in text.split("|")
    }


# Nouns that come before the name, and need no question word: "callers of X".
NOUNS = _phrases(
    {
        DEFINITION: "definition of|definitions of|definition for|definition|declaration of"
        "|implementation of|source of|source for|source code of|source code for|code of|code for"
        "|body of|signature of",
        CALLERS: "callers of|caller of|callers for|callers|call sites of|call sites for|calls of"
        "|callsites of|callsites for|calls to|invocations of",
        USES: "uses of|usages of|usage of|usages for|usages|users of|references to|references of"
        "|references for|refs to|refs of|occurrences of|consumers of",
        SUBTYPES: "subclasses of|subclass of|subclasses|subtypes of|implementations of"
        "|implementations for|implementers of|implementors of|impls of|children of|overrides of"
        "|descendants of",
        IMPORTERS: "importers of|imports of|dependents of",
    }
)
# Verbs that come before the name, and need a question word: "who calls X", but not "call X".
VERBS = _phrases(
    {
        DEFINITION: "define|defines|declare|declares|defining",
        CALLERS: "calls|call|calling|invokes|invoke|invoking|instantiates|instantiate|constructs"
        "|runs|run|triggers|creates|create",
        USES: "uses|use|using|references|reference|referencing|refers to|refer to|depends on"
        "|depend on|relies on|rely on",
        SUBTYPES: "implements|implement|implementing|extends|extend|extending|inherits from"
        "|inherit from|inheriting from|inherits|inherit|subclass|subclassing|derives from"
        "|derive from|derived from|conforms to|conform to|satisfies|satisfy|overrides|override",
        IMPORTERS: "imports|import|importing|requires|require|includes|include",
    }
)
# After the name: "where is X defined".
ENDINGS = _phrases(
    {
        DEFINITION: "defined|declared|implemented|definition|declaration|implementation|source"
        "|source code|def",
        CALLERS: "called|invoked|instantiated|constructed|callers|call sites|callsites|run|executed"
        "|triggered|created",
        USES: "used|referenced|in use|usages|usage|uses|references|refs|consumed",
        SUBTYPES: "subclassed|extended|inherited|overridden|subclasses|subtypes|implementations"
        "|implementers|implementors",
        IMPORTERS: "imported|importers",
    }
)
LONGEST_PHRASE = 3
# Whole questions, with X for the name.
FORMS = _phrases(
    {
        CALLEES: "what does X call|what functions does X call|which functions does X call"
        "|what methods does X call|which methods does X call|what X calls|callees of X|X callees"
        "|what is called by X|functions called by X|calls made by X|what does X invoke",
        OUTLINE: "outline of X|outline X|X outline|symbols in X|symbols of X|members of X"
        "|methods of X|fields of X|functions in X|classes in X|what is defined in X"
        "|what does X define|what methods does X have|which methods does X have"
        "|what members does X have|what symbols are in X|what functions are in X",
        TESTS: "tests for X|tests of X|which tests cover X|what tests cover X|tests that cover X"
        "|tests covering X|which tests exercise X|which tests reach X|what tests X"
        "|which tests test X|is X tested|where is X tested"
        "|where are the tests for X|where are the tests of X",
        IMPACT: "impact of X|impact of changing X|what is the impact of changing X"
        "|what breaks if i change X|what would break if i change X|what would break if i changed X"
        "|what breaks if we change X|what breaks if i remove X|what breaks if i delete X"
        "|what is affected by changing X|what is affected if i change X|blast radius of X",
    }
)
BEFORE_A_FORM = word_set("please show me list find give the all an")
# Verbs that may mean a call, but have other meanings too.
AMBIGUOUS_VERBS = word_set("run runs executed triggers triggered create creates created")
DEFINING = word_set("defined declared defines declares definition declaration")

# One of these, before the name, makes the text a question about where something is.
LOCATING = word_set("where wheres find locate show list jump goto everywhere places")
# These make a question only together with a relation: "what calls X", but not "what is X".
ASKING = LOCATING | word_set("who whos what whats which when anything anyone anybody everything")
YES_OR_NO = word_set("is are do does")
# Before a verb, these ask what to do and not what the code does.
MODALS = word_set("can could would want need to")
OPENING = (
    ASKING
    | YES_OR_NO
    | word_set(
        "the a an all every any each else exactly currently still actually now in of to that we i "
        "you u me us our my can could would please pls hey hi ok okay so and also just quick q "
        "question btw tell give get take point go look up for see want need know remind there "
        "file files place code class classes type types struct structs function functions method "
        "methods module modules package packages other directly ever even did was were has have "
        "got this codebase repo project hmm um wait normally usually"
    )
)
CLOSING = word_set(
    "please pls plz thanks thx again at from now right today currently still actually exactly "
    "anywhere somewhere everywhere else all is are be being get gets getting live lives located "
    "here these days anymore ever even really which what file where directly then"
)
# Names for the whole repository, which do not narrow a search.
WHOLE_TREE = word_set("codebase repo repository project code tree")

TYPE_WORDS = word_set("class struct trait enum interface type protocol record typedef")
FUNCTION_WORDS = word_set("function func fn def method macro decorator constructor")
# Words such as "class" in "the Pool class", which are not part of the name.
DESCRIBING = (
    TYPE_WORDS
    | FUNCTION_WORDS
    | word_set(
        "constant const variable var field property attribute member helper component hook fixture "
        "object symbol module package base abstract js ts python go rust java"
    )
)
