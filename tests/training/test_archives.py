import hashlib
import os
import tarfile
from dataclasses import replace

import pytest

from training.sources import SourceError
from training.sources.archives import Archive, unpacked


def test_an_archive_is_checked_and_unpacked_without_running_its_code(
    workspace, make_tree, tmp_path
):
    ran = tmp_path / "ran"
    files = {"PKG-INFO": "", "setup.py": f"open({str(ran)!r}, 'w')", "lib/a.c": "int a;"}
    packed = tmp_path / "index/shop-1.0.tar.gz"
    packed.parent.mkdir()
    with tarfile.open(packed, "w:gz") as file:
        file.add(make_tree(files), "shop-1.0")
    index = {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(packed.parent),
    }
    workspace = replace(workspace, user_environment={"PATH": os.environ["PATH"], **index})
    digest = hashlib.sha256(packed.read_bytes()).hexdigest()
    archive = Archive("shop", "shop", "1.0", packed.name, digest, "lib", "C", "MIT")

    assert os.listdir(unpacked(workspace, archive)) == ["a.c"]
    assert not ran.exists()
    with pytest.raises(SourceError, match=r"(?s)shop-1\.0\.tar\.gz.*HASHES"):
        unpacked(workspace, replace(archive, sha256="0" * 64))
