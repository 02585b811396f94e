"""Answers "where did I mention X": with the places that hold a phrase, or with "never".

`readings` says which phrases a topic may stand for. A `phrase.Phrase` matches text, in the forms
that `inflection` gives, and `search` has the index propose the lines to try. `hits` adds their
headings. For a phrase that is nowhere, `nearby` and `spellings` look for what was said instead, and
`verdict` decides between those and "never". `conversations` searches the history, and `messages`
shows that a quoted message is nowhere.
"""

from qc.answers.mentions.messages import absent_text
from qc.answers.mentions.operator import find_mentions

__all__ = ["absent_text", "find_mentions"]
