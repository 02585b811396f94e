"""Whole questions about history, where the wording decides what git is asked."""

import pytest

import qc
from tests.answers.commits.pasts import Past

CLOCK = "class Clock:\n    pass\n\n\ndef read_time():\n    return 1\n"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    past = Past(tmp_path_factory.mktemp("clock"))
    spec = 'Gem::Specification.new do |s|\n  s.add_dependency "rake"\n{}end\n'
    past.commit("Start", {"clock.py": CLOCK, "CODEOWNERS": "*\n", "c.gemspec": spec.format("")})
    past.commit("Need base64", {"c.gemspec": spec.format('  s.add_dependency "base64"\n')})
    past.commit("Note the zone", {"clock.py": f"{CLOCK}\n\nZONE = 0\n"})
    return past.commit("Tidy", {"CODEOWNERS": None}).check_out().root


@pytest.mark.parametrize(
    ("question", "context", "subject"),
    [
        ("who last changed read_time", None, "Start"),
        ("who last changed the file that defines read_time", None, "Note the zone"),
        ("who last changed that file", "It is the Clock class.", "Note the zone"),
        ("who removed the CODEOWNERS file and when", None, "Tidy"),
        ("when was base64 added in the gemspec", None, "Need base64"),
    ],
)
def test_the_first_commit_is_the_one_that_was_asked_for(root, question, context, subject):
    answer = qc.ask(question, root, context=context)
    assert (answer.status, answer.commits[0].subject) == ("converged", subject)


def test_a_place_that_matches_no_path_proves_no_absence(root):
    assert not qc.ask("when was base64 added in the manifest", root).absent
