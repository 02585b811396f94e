import pytest

from qc.harness.routers import ROUTERS, embedding
from qc.harness.routers.learned import LearnedRouter
from qc.harness.routers.nearest import EmbeddingRouter, JaccardRouter
from qc.history.predict.features import context_of
from tests.habits import habit_pairs, pair

PAST = [
    pair("where did we set the retry budget", "search-text"),
    pair("fix the login redirect", "edit"),
    pair("fix the cart total", "edit"),
    pair("fix the login", "read-file"),
    pair("commit", "git"),
    pair("commit", "git"),
    pair("commit", "git"),
]


@pytest.mark.parametrize(
    ("name", "intent", "pulled", "op"),
    [
        ("majority-class", "anything", "(nothing)", "git"),
        ("keyword-vote", "the retry budget of the cart", "budget cart retry", "search-text"),
        ("keyword-vote", "the unseen", "unseen", None),
        ("action-shape", "please fix a to b", "fix", "edit"),
        ("action-shape", "the login", "(no key)", None),
        ("facia-declared", "where do we check the cart", "(where, lexical, 1·open)", "search-text"),
        ("facia-declared", "where is the cache", "(where, copula, 1·open)", None),
        ("imperative-shape", "delete the cache", "(mutate, 1·closed)", "edit"),
        ("verb-arity", "delete the cache", "(delete, 1·closed)", None),
        ("verb-arity", "fix the cache", "(fix, 1·closed)", "edit"),
        ("verb-arity", "fix", "(fix, 0·closed)", None),
        ("nearest-jaccard", "the login", "login", "read-file"),
        ("nearest-jaccard", "the", "(no key)", None),
    ],
)
def test_what_each_router_pulls_and_answers(name, intent, pulled, op):
    router = ROUTERS[name](PAST)
    assert (router.explain(intent).pulled, router(intent)) == (pulled, op)


def test_jaccard_is_shared_over_all_content_words():
    nearest = JaccardRouter(PAST).neighbours("fix the login page", 5)
    assert [n.similarity for n in nearest] == [2 / 3, 2 / 4, 1 / 5]


def test_the_batch_that_the_harness_scores_equals_what_ask_runs(backend):
    pairs = habit_pairs()
    router, unseen = LearnedRouter(pairs[:160]), [*pairs[160:200], pair("zebra", "git")]
    for held_out, ranking in zip(unseen, router.rank_pairs(unseen), strict=True):
        op, confidence = router.op_model.route(held_out.intent, context_of(held_out))[0]
        assert (op, confidence) == (ranking.ops[0], pytest.approx(ranking.confidence, abs=1e-5))
    answers = router.route_pairs(unseen)
    assert answers == [router(p.intent, context_of(p)) for p in unseen]
    assert answers[-1] is None and any(answers)


def test_only_the_learned_router_is_told_the_previous_turn():
    pairs = habit_pairs()
    told = [p for p in pairs if p.intent == "yes"]
    for name in ROUTERS.keys() - {"nearest-embedding"}:
        router = ROUTERS[name](pairs)
        answers = router.route_pairs(told)
        assert (len(set(answers)) > 1) == (name == "learned"), name
        assert answers == [router(p.intent, context_of(p)) for p in told]


def test_an_absent_embedding_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv(embedding.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(embedding.EmbeddingUnavailableError, match=r"\[embed\]|must hold whole"):
        embedding.Encoder()


def test_the_embedding_finds_a_paraphrase_if_the_model_is_here():
    try:
        encoder = embedding.Encoder()
    except embedding.EmbeddingUnavailableError as error:
        pytest.skip(str(error))
    router = EmbeddingRouter(PAST, encoder)
    assert router.neighbours("repair the shopping basket sum \udc80", 1)[0].intent == PAST[2].intent
