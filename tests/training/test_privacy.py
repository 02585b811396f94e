"""The public logs hold names, addresses and secrets. None may reach a shipped file."""

import re

import pytest

from qc.kernels.models.matrix import prefixed_keys
from tests.logs import ClaudeLog
from training import first_look, prior
from training.actions.prompts import real_prompts
from training.sources.logs import anonymised, mine_folder

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


@pytest.fixture
def repositories(tmp_path):
    """One author's work in three repositories, of which two know a zebra."""
    mined = {}
    for number, animal in enumerate(["zebra", "zebra", "otter"]):
        log = ClaudeLog("/home/quill/shop", f"session-{number}")
        for _ in range(5):
            text = f"push the {animal} for Quill to walrus@example.com at 192.0.2.7 with {SECRET}"
            log.prompt(text).bash("git status").say(f"The {animal} is up, Quill.")
        mined[str(number)] = mine_folder(log.write(tmp_path / str(number)).parent)
    return mined


def test_names_addresses_and_secrets_are_taken_out_of_what_was_said(repositories):
    last = anonymised(repositories["0"])[-1]
    assert last.intent.split() == last.previous_intent.split()
    assert " ".join(last.intent.split()) == "push the zebra for to at with"
    assert last.previous_reply == "The zebra is up, ."


def test_the_op_model_keeps_only_common_words_and_those_as_hashes(repositories, tmp_path):
    matrix = prior.fit_prior(list(repositories.values()))
    for prefix in (b"word ", b"prompt "):
        assert set(prefixed_keys(prefix, [b"push"])) <= set(matrix.keys)
    for prefix in (b"word ", b"prompt ", b"reply "):
        private = prefixed_keys(prefix, [b"zebra", b"otter", b"quill", b"walrus"])
        assert set(matrix.keys).isdisjoint(private)
    matrix.write(str(tmp_path / "prior.qcm"))
    assert not re.search(rb"(?i)push|zebra|quill|walrus", (tmp_path / "prior.qcm").read_bytes())


def test_the_first_look_learns_what_repositories_share_and_no_ones_own_names(tmp_path):
    sources = []
    for own in ("alpha", "omega", "gamma"):
        for number, prompt in enumerate(["/land", f"/{own}", "/quill"] * 4):
            log = ClaudeLog("/home/quill/shop", f"{own}-{number}").prompt(prompt).bash("git status")
            log.write(tmp_path / own)
        sources.append(first_look.examples_in(mine_folder(tmp_path / own)))
    model = first_look.fit_prior(sources)
    assert model.predict("/alpha") == model.predict("/quill") == model.predict("/kappa")
    assert model.predict("/land").git > model.predict("/kappa").git


def test_the_action_model_is_given_anonymised_prompts(repositories):
    words = {word for it in real_prompts(repositories) for word in it.text.split()}
    assert words == {"push", "the", "zebra", "otter", "for", "to", "at", "with"}
