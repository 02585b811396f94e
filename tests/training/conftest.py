import pytest

from training.sources.git import Repositories
from training.workspace import Workspace


@pytest.fixture
def publish(tmp_path, git):
    """Commits files to a repository of a local host, which is in a folder of clones too."""

    def commit(name, files):
        folder = tmp_path / "clones" / name.replace("/", "+") / "repo"
        if not folder.exists():
            folder.mkdir(parents=True)
            git(folder, "init", "--quiet")
            git(folder, "config", "uploadpack.allowFilter", "true")
            git(folder, "config", "uploadpack.allowAnySHA1InWant", "true")
            (tmp_path / "host" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "host" / name).symlink_to(folder)
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                (folder / path).unlink()
            else:
                (folder / path).write_bytes(
                    content.encode() if isinstance(content, str) else content
                )
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--message", "change")
        return git(folder, "rev-parse", "HEAD")

    return commit


@pytest.fixture
def fetching(tmp_path):
    return Repositories(tmp_path / "store", host=(tmp_path / "host").as_uri())


@pytest.fixture
def cloned(tmp_path):
    return Repositories(tmp_path / "store", tmp_path / "clones", (tmp_path / "no-host").as_uri())


@pytest.fixture(params=["fetching", "cloned"])
def repositories(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def workspace(tmp_path, cloned):
    return Workspace(tmp_path / "build", cloned)
