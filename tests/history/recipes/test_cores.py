import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qc.base.ops import READ
from qc.history.recipes.cores import cores_of
from qc.safety.shell import classify


def cores(command):
    found = cores_of(command, "", "/work/shop", reads=classify(command).effect == READ)
    shown = (f"{it.folder}: {it.command}" if it.folder else it.command for it, *_ in found)
    return list(dict.fromkeys(shown))


@pytest.mark.parametrize(
    ("command", "shortest"),
    [
        ("timeout 60 uv run pytest tests/a.py::test_b -k 'x or y' -q | tail", "uv run pytest"),
        ("go test -race ./pkg/a -run TestB -v > /tmp/out 2>&1", "go test -race ./..."),
        ("cd /work/shop/web && npx vitest run a.test.ts | grep FAIL", "web: npx vitest run"),
        ("yarn test -- ts/card.test.ts", "yarn test"),
        ("DB=test pytest a.py", "DB=test pytest"),
        ("source .venv/bin/activate && pytest a.py", "source .venv/bin/activate && pytest"),
        ("sed -i s/a/b/ f.go && go vet ./pkg/a", "go vet ./..."),
        ("git -C /work/shop log --oneline -5 3fa91c0 -- src", "git log --oneline -5"),
        ("gh pr checks 412 --json name --jq '.[] | .name'", "gh pr checks"),
        ("git pull --ff-only | tail -1 && git commit -m x", "git pull --ff-only"),
    ],
)
def test_a_read_or_a_check_is_cut_to_its_core(command, shortest):
    assert cores(command)[-1] == shortest


@pytest.mark.parametrize(
    "command",
    [
        "git push --dry-run origin feature",
        "git clean -nd build",
        "git branch -D old",
        "git diff --output=patch src",
        "npm publish --dry-run",
        "make deploy ENV=staging",
        "make test deploy",
        "make test DB=postgres://localhost/scratch",
        "make -n test",
        "pnpm test:update a.test.ts",
        "pnpm lint src/a.ts",
        "./deploy.sh --dry-run web",
        "DRY_RUN=1 ./deploy.sh",
        "export DRY_RUN=1 && ./deploy.sh",
        "terraform apply -target=module.a",
        "gofmt -w a.go",
        "prettier --write a.ts",
        "ruff format --check a.py",
        "ruff check --fix a.py",
        "eslint --fix-dry-run a.ts",
        "pre-commit run --files a.py",
        "pytest --snapshot-update a.py",
        "pytest -m 'not live' a.py",
        "npx vitest run -u a.test.ts",
        "go test ./pkg/a -update",
    ],
)
def test_any_other_command_keeps_every_word(command):
    assert cores(f"{command} 2>&1 | tail -5") == [command]


@pytest.mark.parametrize(
    "command",
    [
        "test -f ok && git push",
        "ls; git checkout scratch && git reset --hard",
        "ls || git push",
        "echo n | git push",
        "git push | sh",
        "git push > log",
        "DRY_RUN=1; make deploy",
        "cd $OTHER && git push",
        "cd .. && pytest",
        "pushd web && pytest",
        "if false; then pytest; fi",
        "cat <<END\npytest\nEND",
        "ls # && pytest",
        "echo 'a && pytest'",
        "git push $REMOTE",
        "git push $(cat remote)",
        "git push origin a\\\nb",
    ],
)
def test_nothing_is_taken_from_under_a_guard_or_from_unknown_text(command):
    assert cores(command) == []


WRITES = ["git push", "npm publish", "make deploy", "gofmt -w", "eslint --fix", "rm", "git stash"]
WORDS = ["--dry-run", "-n", "-q", "a.ts", "'a b'", '"c;d"', "origin", "--", "-k", "x\\ y", "12"]


@settings(max_examples=300)
@given(
    st.sampled_from(WRITES),
    st.lists(st.sampled_from(WORDS), max_size=4),
    st.sampled_from(["", " | head -3", " 2>&1", " && echo done", "; ls"]),
)
def test_a_write_never_loses_a_word(head, words, ending):
    command = " ".join((head, *words))
    assert all(shlex.split(it) == shlex.split(command) for it in cores(command + ending))
