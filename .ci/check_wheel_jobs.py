"""Checks that each wheel job could install qc's dependencies where it tests, without a compiler.

cibuildwheel tests in the image that it builds in, so every dependency needs a wheel for its glibc.
"""

import subprocess
import sys
import tomllib
from fnmatch import fnmatch
from pathlib import Path

CONFIG = tomllib.loads(Path("pyproject.toml").read_text())["tool"]["cibuildwheel"]


def image(build, arch):
    overrides = CONFIG.get("overrides", [])
    layers = [
        CONFIG,
        *(it for it in overrides if fnmatch(f"{build}-manylinux_{arch}", it["select"])),
    ]
    key = f"manylinux-{arch}-image"
    return next(layer[key] for layer in reversed(layers) if key in layer)


def can_install(build, arch):
    platform = f"{arch}-{image(build, arch)}"
    command = ["uv", "pip", "compile", "--quiet", "--only-binary", ":all:", "pyproject.toml"]
    command += ["--python-version", f"3.{build[3:]}", "--python-platform", platform]
    failed = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
    print(f"{build} on {platform}: {'a dependency has no wheel' if failed else 'installs'}")
    return not failed


if __name__ == "__main__":
    builds = [pattern.removesuffix("-*") for pattern in CONFIG["build"]]
    results = [can_install(build, arch) for build in builds for arch in ("x86_64", "aarch64")]
    sys.exit(not all(results))
