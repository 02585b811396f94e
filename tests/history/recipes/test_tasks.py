import json

import pytest

from qc.history.recipes.tasks import declared_tasks, fitting_tasks

MAKEFILE = """\
CC := gcc
URL = http://example.test:80
define BANNER
hello: world
endef
# Compile everything
.PHONY: build
build: main.o
\ttouch made
lint test: ## Check the code
\ttouch made
main.o: main.c
%.o: %.c
$(shell touch made)
"""
JUSTFILE = """\
set shell := ["bash", "-c"]
alias b := bundle
# Pack the site
bundle target="web" *flags: clean
    echo
release version:
    echo
[private]
clean:
    echo
_helper:
    echo
"""


def commands(folder):
    return {task.recipe.command: task.description for task in declared_tasks(str(folder))}


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_each_runner_declares_its_public_tasks(make_tree, save):
    scripts = {"dev": "vite", "predev": "true", "preview": "vite", "a; touch made": "x", "-h": "x"}
    files = {
        "Makefile": MAKEFILE,
        "justfile": JUSTFILE,
        "package.json": json.dumps({"scripts": scripts}),
        "pnpm-lock.yaml": "",
        "mise.toml": '[tasks]\nfmt = "x"\n[tasks."db:reset"]\ndescription = "Empty it"\n',
        "mise-tasks/docs/serve": "#!/bin/sh\n",
    }
    folder = make_tree({name: save(text) for name, text in files.items()})
    (folder / "mise-tasks/docs/serve").chmod(0o755)
    assert commands(folder) == {
        "make build": "Compile everything",
        "make lint": "Check the code",
        "make test": "Check the code",
        "just bundle": "Pack the site",
        "pnpm run dev": "",
        "pnpm run preview": "",
        "mise run fmt": "",
        "mise run db:reset": "Empty it",
        "mise run docs:serve": "",
    }


def test_a_broken_file_hides_no_other_task(make_tree):
    folder = make_tree({"package.json": "{", "mise.toml": "[", "Makefile": "test:\n"})
    assert list(commands(folder)) == ["make test"]


def test_a_declared_task_is_proposed_and_waits_for_a_yes(repo, run_qc):
    (repo / "Makefile").write_text(MAKEFILE)
    for intent, command in {
        "run the tests": "make test",
        "compile everything": "make build",
    }.items():
        result = run_qc("do", intent, "--json", cwd=repo)
        first = json.loads(result.stdout)["proposals"][0]
        assert (result.returncode, first["command"], first["sure"]) == (1, command, False)
    assert "declared in Makefile" in result.stderr
    assert not (repo / "made").exists()
    run_qc("do", intent, "--yes", first["id"], cwd=repo)
    assert (repo / "made").exists()


def test_a_task_does_not_fit_its_own_opposite(make_tree):
    folder = make_tree({"Makefile": "server:\ntest:\ndeploy:\nclean: ## Remove the cache\n"})
    expected = {
        "start the server": ["server"],
        "stop the server": [],
        "delete the tests": [],
        "don't deploy": [],
        "remove the cache": ["clean"],
    }
    found = {it: [task.name for task, _ in fitting_tasks(str(folder), it)] for it in expected}
    assert found == expected


def test_the_history_comes_before_the_declared_tasks(repo, teach, run_qc):
    (repo / "Makefile").write_text(MAKEFILE)
    teach({"run the tests": "uv run pytest"})
    proposals = json.loads(run_qc("do", "run the tests", "--json", cwd=repo).stdout)["proposals"]
    assert [proposal["command"] for proposal in proposals] == ["uv run pytest"]


@pytest.mark.parametrize("intent", ["delete all shadow branches", "delete the old test accounts"])
def test_nothing_is_proposed_when_nothing_fits(repo, teach, run_qc, intent):
    (repo / "Makefile").write_text(MAKEFILE + "all:\n")
    teach({"run all tests": "go test ./...", "show the notes": "cat notes.txt"})
    result = run_qc("do", intent, "--json", cwd=repo)
    assert (result.returncode, json.loads(result.stdout)["proposals"]) == (1, [])
