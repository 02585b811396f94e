"""Takes the conversational words out of a prompt's search terms."""

from __future__ import annotations

from qc.answers.question.arguments import Arguments
from qc.base.english.chunks import WORD
from qc.base.english.lexicon import word_set

# People say these to an agent whatever the subject. In code they are rare, and so would weigh much.
_CHAT = word_set(
    """actually again already also always anymore anything anywhere basically better case cases
    clarification confirm consider correct could currently definitely differ difference doing easily
    easy else especially even everything exactly example except explain explanation feel feels
    figure fine fully going good guess happen happening happens help hmm however idea instead
    investigate investigation issue issues just kind know let lets like likely look looking looks
    made make makes maybe mean means might much need needed needs never normally noticed now okay
    only possible pretty probably problem problems properly question questions quick rather really
    right said say see seem seems sense since situation situations somehow something sort sounds
    still stuff summary sure technically tell thing things think though thought today told try
    trying understand use used uses using want way ways well whether wonder wondering work working
    works would wrong yeah yes yet"""
)
_FEWEST_WORDS = 6


def without_chat(arguments: Arguments) -> Arguments:
    """Drops the conversational words of a sentence. A quoted text and a short query stay whole."""
    terms = tuple(it for it in arguments.terms if it.type != WORD or it.word.lower() not in _CHAT)
    if not terms or len(arguments.text.split()) < _FEWEST_WORDS:
        return arguments
    subject = tuple(word for word in arguments.subject if word.lower() not in _CHAT)
    return arguments._replace(terms=terms, subject=subject)
