import json

import pytest

from qc.history.recipes.tasks import declared_tasks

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
        "Taskfile.yml": "tasks:\n  ship: {desc: Send it}\n  inner: {internal: true}\n",
        "deno.json": '{"tasks": {"bench": "deno bench"}}',
        "Rakefile": "task :seed do\nend\n",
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
        "task ship": "Send it",
        "deno task bench": "",
        "rake seed": "",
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


def test_a_task_does_not_fit_its_own_opposite(make_tree, proposed):
    folder = make_tree({"Makefile": "server:\ntest:\ndeploy:\nclean: ## Remove the cache\n"})
    expected = {
        "start the server": ["server"],
        "stop the server": [],
        "delete the tests": [],
        "don't deploy": [],
        "remove the cache": ["clean"],
    }
    found = {it: [recipe.command.split()[1] for recipe in proposed(it, folder)] for it in expected}
    assert found == expected


def test_the_history_comes_before_the_declared_tasks(repo, teach, run_qc):
    (repo / "Makefile").write_text(MAKEFILE)
    teach({"run the tests": "uv run pytest"})
    proposals = json.loads(run_qc("do", "run the tests", "--json", cwd=repo).stdout)["proposals"]
    assert proposals[0]["command"] == "uv run pytest"


@pytest.mark.parametrize("intent", ["delete all shadow branches", "delete the old test accounts"])
def test_nothing_is_proposed_when_nothing_fits(repo, teach, run_qc, intent):
    (repo / "Makefile").write_text(MAKEFILE + "all:\n")
    teach({"run all tests": "go test ./...", "show the notes": "cat notes.txt"})
    result = run_qc("do", intent, "--json", cwd=repo)
    assert (result.returncode, json.loads(result.stdout)["proposals"]) == (1, [])


@pytest.fixture
def workspace(make_tree):
    def package(name, **scripts):
        return json.dumps({"name": name, "scripts": scripts})

    top = package("shop", dev="turbo dev", check="biome check", test="turbo test")
    files = {"package.json": top, "pnpm-lock.yaml": "", ".git/HEAD": ""}
    files["apps/cart/package.json"] = package("@shop/cart", test="vitest run", build="vite build")
    files["node_modules/left-pad/package.json"] = package("left-pad", bench="x")
    return make_tree(files, "workspace")


def test_a_task_is_found_by_its_purpose_its_tool_and_its_folder(workspace, proposed):
    expected = {
        "start the dev server": ("pnpm run dev", ""),
        "run the linter": ("pnpm run check", ""),
        "run the tests": ("pnpm run test", ""),
        "test the cart": ("pnpm run test", "apps/cart"),
        "vitest in the cart package": ("pnpm run test", "apps/cart"),
    }
    assert {it: proposed(it, workspace)[0] for it in expected} == expected
    assert proposed("run the benchmarks", workspace) == proposed("run pytest", workspace) == []


def test_the_folder_in_which_one_stands_comes_first(workspace, run_qc):
    result = run_qc("do", "run the tests", "--json", cwd=workspace / "apps/cart")
    first = json.loads(result.stdout)["proposals"][0]
    assert (first["folder"], first["declared_in"]) == ("apps/cart", "apps/cart/package.json")


def test_a_task_is_spelled_as_it_was_run_and_only_while_it_exists(workspace, teach, proposed):
    past = {"go on": "pnpm --filter @shop/cart build", "again": "pnpm build:legacy"}
    teach(past, sessions=2, cwd=workspace)
    assert proposed("build the cart", workspace) == [("pnpm --filter @shop/cart build", "")]
    assert ("pnpm build:legacy", "") not in proposed("build legacy", workspace)


def test_a_command_typed_whole_runs_where_one_stands_or_at_the_top(workspace, teach, proposed):
    teach({"go on": "pnpm test", "again": "cd apps/cart && pnpm test"}, sessions=2, cwd=workspace)
    assert proposed("pnpm test", workspace) == [("pnpm test", "")]
    assert proposed("pnpm test", workspace, "apps/cart/src") == [("pnpm test", "apps/cart")]


def test_a_package_is_not_taken_for_the_folder_that_it_was_named_from(workspace, teach, proposed):
    teach({"go on": "cd apps/cart && pnpm --filter shop check"}, sessions=2, cwd=workspace)
    assert proposed("lint the cart", workspace) == []


@pytest.mark.parametrize("run", ["make deploy ENV=test", "make deploy -n", "DRY_RUN=1 make deploy"])
def test_a_write_that_was_always_limited_is_not_offered_plainly(repo, teach, proposed, run):
    (repo / "Makefile").write_text("deploy:\ndev:\n")
    teach({"go on": run, "again": "make dev PORT=3001"}, sessions=2)
    assert ("make deploy", "") not in proposed("deploy")
    assert proposed("start the dev server")[0] == ("make dev", "")


def test_a_part_of_its_name_does_not_ask_for_a_task(make_tree, proposed):
    scripts = dict.fromkeys(("dev:publish", "test:ci", "build:www"), "x")
    scripts |= {"format": "black .", "fix": "black ."}
    folder = make_tree({"package.json": json.dumps({"scripts": scripts})})
    expected = {
        "start the dev server": [],
        "publish dev": ["dev:publish"],
        "run www": [],
        "how is CI doing": [],
        "did the CI tests pass": ["test:ci"],
        "format my code": ["format"],
    }
    found = {it: [recipe.command.split()[2] for recipe in proposed(it, folder)] for it in expected}
    assert found == expected


def test_a_slip_is_mended_but_then_nothing_runs_unasked(repo, teach, run_qc):
    teach({"git status": "git status"})
    result = json.loads(run_qc("do", "show the stauts", "--json", cwd=repo).stdout)
    assert (result["proposals"][0]["command"], result["returncode"]) == ("git status", None)


def test_a_word_of_the_request_does_not_bring_a_filter_back(workspace, teach, proposed):
    teach({"go on": "pnpm check", "again": "pnpm check | grep lint"}, sessions=2, cwd=workspace)
    assert proposed("lint", workspace) == [("pnpm check", "")]
