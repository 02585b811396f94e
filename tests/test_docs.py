"""Runs the manual's examples in this checkout. Numbers may differ, and "..." is anything."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def as_pattern(shown):
    pieces = (re.sub(r"[0-9]+", "[0-9,]+", re.escape(p)) for p in re.split(r"\s*\.\.\.\s*", shown))
    return ".*".join(pieces)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
def test_commands_print_what_is_shown(page):
    examples = [
        example.partition("\n")[::2]
        for block in blocks(page, "console")
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]
    ]
    assert examples
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, shown in examples:
        printed = subprocess.run(
            ["sh", "-c", f"{command} 2>&1"],
            cwd=ROOT,
            env=os.environ | {"PATH": path, "PWD": str(ROOT)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        ).stdout
        assert re.fullmatch(as_pattern(shown), printed, re.S), f"$ {command}\n{printed}"


def test_the_library_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    results = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False)
    assert results.attempted and not results.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(), re.M)
        assert anchor in [
            "",
            *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings),
        ]
