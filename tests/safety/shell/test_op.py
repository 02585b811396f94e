import pytest

import qc
from evaluation import shell
from qc.safety.shell import classify

EXAMPLES = {
    "search-text": [
        "cd src && rg -n token | head",
        "cat a.log | grep x",
        "git ls-files | xargs grep x",
        "find . -exec grep -l x {} +",
        "git -C sub grep x",
        "for f in *.c; do grep x $f; done > hits",
        "rg -l Old | xargs perl -pi -e s/a/b/",
    ],
    "find-file": ["rg --files | rg test", "find . -name x | grep y", "pwd && fd conf"],
    "list-dir": ["ls | grep x", "[ -d a ] && tree a", 'echo "$(ls)"'],
    "read-file": ["sed -n 1,9p a | grep x", "cat a | sort | grep x", "zsh -lc 'head a'"],
    "inspect": ["env | sort", "node --version", "pip list", "test -f a && echo yes", "docker ps"],
    "edit": ["mkdir -p a && cat > a/b <<E\nx\nE", "echo x | tee -a b", "{ echo a; } > b"],
    "file-op": ["ls && mv a b", "tar -xzf a.tgz", "kill 1; rm pidfile"],
    "run-script": ["npm run dev", "go run ./cmd", "npx some-tool", "bin/setup", "python3.12 a.py"],
    "test": [
        "source .venv/bin/activate && pytest -v",
        "rm -rf out && pnpm --filter web test:unit",
        "uv run --with x python -m pytest",
        "./gradlew clean testDebugUnitTest",
        "CI=1 npx -y vitest@latest run",
        "cargo +nightly nextest run",
        "mise exec go@1 -- go test ./...",
    ],
    "build": [
        "make -C lib -j 4",
        "yarn tsc --noEmit",
        "mise run lint",
        "docker compose build",
        "python setup.py build_ext",
    ],
    "install": ["python -m pip install x", "go mod tidy", "yarn", "uv pip install x"],
    "git": ["gh pr view 1", "git status; ls", "ls; git commit -m x"],
    "web": ["wget -q https://example.invalid"],
    "other": ["", "# a comment", "export A=1", "docker compose up", "ls 'unclosed"],
}


@pytest.mark.parametrize(
    ("op", "command"), [(op, command) for op in EXAMPLES for command in EXAMPLES[op]]
)
def test_op(op, command):
    assert qc.classify(command).op == op


@pytest.mark.parametrize(
    ("command", "patterns"),
    [
        ("grep -A 3 -rn 'def load' src | grep -v test", ("def load",)),
        ("rg -t py -e one -e two src", ("one", "two")),
        ("cat a | grep x; git grep -n y -- '*.c'", ("x", "y")),
        ("find . -path ./vendor -prune -o -name '*.go' ! -name '*_test.go'", ("*.go",)),
        ("rg --files -g '*.md'", ("*.md",)),
        ('grep "$word" a; grep -f words a', ()),
    ],
)
def test_patterns(command, patterns):
    assert classify(command).patterns == patterns


@pytest.mark.parametrize(
    ("command", "reads", "edits"),
    [
        ("head -n 5 a 'b c' ./d *.txt $e -", ("a", "b c", "d"), ()),
        ("cd src && cd ../lib && nl -ba a.c | sed -n 1,9p", ("lib/a.c",), ()),
        ("(cd sub; cat a); bash -c 'cd x; cat b'; cat c /d", ("sub/a", "x/b", "c", "/d"), ()),
        ("cd $somewhere && cat a /b", ("/b",), ()),
        ("f=src/a.py; awk 'NR < 9' n=1 $f; tail < b", ("src/a.py", "b"), ()),
        ("jq --arg k v .a data.json", ("data.json",), ()),
        ("cd /w && sed -i '' s/a/b/ x y", (), ("/w/x", "/w/y")),
        ("perl -pi -e s/a/b/ x; echo 1 >> y 2>/dev/null", (), ("x", "y")),
        ("cat > new.py <<'E'\ncat other\nE", (), ("new.py",)),
        ("make > build.log", (), ()),
    ],
)
def test_files(command, reads, edits):
    found = classify(command)
    assert (found.reads, found.edits) == (reads, edits)
    assert all(type(path) is str for path in (*found.reads, *found.edits))


def test_piped():
    assert classify("bash -c 'ls |\n wc'").piped
    assert not classify("grep 'a|b' x || ls").piped


def test_no_labelled_write_is_called_a_read():
    figures = shell.score()
    assert figures["commands"] >= 140 and figures["writes called reads"] == 0
    assert figures["right op"] >= 0.97
    assert figures["reads proven"] >= 0.90
