import pytest

from tests.toolsets import install


@pytest.fixture(params=["rg", "system", "busybox"])
def tools(request, tmp_path_factory, monkeypatch):
    return install(tmp_path_factory.mktemp("tools"), request.param, monkeypatch)


@pytest.fixture
def plain_tools(tmp_path_factory, monkeypatch):
    return install(tmp_path_factory.mktemp("tools"), "system", monkeypatch)
