import pytest

from qc.harness.routers.embedding import EmbeddingUnavailableError


@pytest.fixture
def no_embedding():
    def make_encoder():
        raise EmbeddingUnavailableError("left out")

    return make_encoder
