"""Gives the op of programs that always count as writes, such as compilers and package managers."""

from __future__ import annotations

import re

from qc.base.ops import (
    BUILD,
    EDIT,
    FILE_OP,
    FIND_FILE,
    GIT,
    INSPECT,
    INSTALL,
    LIST_DIR,
    OTHER,
    READ_FILE,
    RUN_SCRIPT,
    SEARCH_TEXT,
    TEST,
    WEB,
)
from qc.safety.shell.facts import ScriptFacts
from qc.safety.shell.options import SafeOptions


def _by_name(names_of_op: dict[str, str]) -> dict[str, str]:
    return {name: op for op, names in names_of_op.items() for name in names.split()}


_PROGRAM_OPS = _by_name(
    {
        SEARCH_TEXT: "ack ugrep ast-grep sg pcregrep",
        FIND_FILE: "mdfind plocate",
        LIST_DIR: "dir lsd Get-ChildItem",
        READ_FILE: "less more bat batcat zless bzcat xzcat pdftotext xmllint Get-Content",
        INSPECT: """top htop ldd nm otool objdump sysctl dmesg journalctl ifconfig ip cloc tokei scc
            nvidia-smi man mount getent vmstat iostat fuser ffprobe identify exiftool mdls jobs
            history system_profiler tasklist where""",
        EDIT: "apply_patch applypatch patch ed ex vi vim nvim nano sd sponge dos2unix",
        FILE_OP: """rm rmdir mv cp mkdir touch ln chmod chown chgrp zip gzip gunzip xz
            bzip2 zstd 7z rsync install mktemp truncate dd unlink shred trash rename split mkfifo
            xattr ditto rimraf""",
        TEST: """pytest py.test unittest tox nox jest vitest mocha ava karma cypress playwright
            rspec phpunit pest bats ctest gotestsum ginkgo coverage nyc c8 behave nosetests""",
        BUILD: """gcc g++ cc c++ clang clang++ rustc javac kotlinc swiftc tsc tsgo vue-tsc cmake
            ninja meson ld configure xcodebuild xcodegen msbuild webpack rollup esbuild tsup parcel
            babel eslint prettier biome oxlint oxfmt stylelint markdownlint markdownlint-cli2 knip
            ruff black isort flake8 pylint mypy pyright basedpyright ty bandit py_compile
            compileall build gofmt gofumpt goimports golangci-lint staticcheck govulncheck rustfmt
            clang-format clang-tidy shellcheck shfmt rubocop phpstan php-cs-fixer swiftlint
            swiftformat ktlint yamllint actionlint hadolint pre-commit prek protoc buf sphinx-build
            mkdocs hugo pdflatex latexmk xelatex pandoc svelte-check wasm-pack maturin goreleaser
            lint-staged codespell""",
        INSTALL: "venv virtualenv ensurepip corepack nvm fnm pyenv rbenv asdf rustup",
        GIT: "gh glab git-lfs hub tig gt jj hg svn",
        WEB: "curl wget http https xh ssh scp sftp ping dig nslookup host nc telnet grpcurl",
        RUN_SCRIPT: """tsx ts-node Rscript lua luajit julia java elixir osascript pwsh powershell
            uvicorn gunicorn flask streamlit jupyter nodemon psql mysql sqlite3 duckdb redis-cli
            mongosh eval""",
    }
)

_INSTALLING = """install i ci add remove rm uninstall update up upgrade sync lock get tidy download
    vendor restore require link unlink prune dedupe reinstall purge autoremove create init venv"""
_INSPECTING = """list ls ll show info view why outdated freeze search tree version env doc audit
    ps images logs inspect status describe which policy metadata top stats config doctor"""
# What a subcommand, a task or a script is for, by a word of its name.
_TASK_OPS = _by_name(
    {
        TEST: "test tests t spec e2e nextest bench coverage cov pytest vitest jest rspec smoke",
        BUILD: """build b compile lint fmt format check typecheck tsc types vet clippy generate gen
            codegen package assemble bundle dist analyze verify fix all clean eslint prettier""",
        INSTALL: _INSTALLING,
        INSPECT: _INSPECTING,
        RUN_SCRIPT: "run start dev serve server preview exec watch runserver",
    }
)
# Programs whose op depends on a subcommand or a task, with the op of one that is not known.
_TASK_RUNNERS = _by_name(
    {
        BUILD: "make gmake gradle gradlew mvn mvnw bazel sbt ant xcrun",
        RUN_SCRIPT: """npm pnpm yarn bun deno just task mise rake turbo nx lerna rails mix next vite
            astro nuxt ng expo wrangler prisma drizzle-kit alembic manage.py artisan tauri""",
        INSTALL: """pip pipx uv poetry pipenv pdm hatch conda mamba micromamba pixi apt apt-get
            apt-cache dpkg dnf yum apk pacman brew gem bundle composer pod snap winget choco""",
        OTHER: """go cargo dotnet swift zig flutter dart stack cabal nix docker podman
            docker-compose kubectl helm systemctl terraform""",
    }
)
_CONTAINER_TOOLS = ("docker", "podman", "docker-compose", "kubectl", "helm", "systemctl")
_VALUED = frozenset(
    """-C -f -F -w -p -n --filter --prefix --cwd --dir --workspace --directory --file --project
    --manifest-path --package --namespace --context""".split()  # noqa: SIM905
)
_GROUPING = ("run", "run-script", "mod", "pip", "compose", "tool", "workspace")
_ABOUT_ITSELF = (["--version"], ["version"], ["--help"])
_INTERPRETERS = ("python", "pypy", "py", "node", "nodejs", "ruby", "perl", "php")
_SCRIPT_SUFFIXES = (".sh", ".py", ".js", ".mjs", ".ts", ".rb", ".pl")
_PYTHON = SafeOptions("m:c:W:X:", leading=True)
_PERL = SafeOptions("e:E:i::I:M:m:F::", leading=True)
_NAME_PARTS = re.compile(r"[A-Z]?[a-z0-9]+")


def program_op(name: str, words: list[str], found: ScriptFacts) -> str | None:
    """Returns a program's op, or None for a program that is not known."""
    name = name.removesuffix(".exe").partition("@")[0]
    if name not in _PROGRAM_OPS:
        name = name.rstrip("0123456789.")
    op = _PROGRAM_OPS.get(name)
    if words in _ABOUT_ITSELF or (words in (["-v"], ["-V"]) and op != TEST):
        return INSPECT
    if name in _INTERPRETERS:
        return _interpreter_op(name, words, found)
    if name in _TASK_RUNNERS:
        return _task_op(name, words)
    return op or (RUN_SCRIPT if name.endswith(_SCRIPT_SUFFIXES) else None)


def _interpreter_op(name: str, words: list[str], found: ScriptFacts) -> str:
    if name in ("perl", "ruby"):
        arguments = _PERL.scan(words)
        if arguments.has("-i"):
            found.note_edits(arguments.operands)
            return EDIT
    elif name.startswith("py") and (module := _PYTHON.scan(words).values("-m")[:1]):
        if module[0] in _TASK_RUNNERS and module[0] in words:
            return _task_op(module[0], words[words.index(module[0]) + 1 :])
        return _PROGRAM_OPS.get(module[0], RUN_SCRIPT)
    elif words[:1] == ["--test"] or words[:2] in (["manage.py", "test"], ["artisan", "test"]):
        return TEST
    elif words[:1] == ["setup.py"]:
        return _task_op("make", words[1:])
    elif words[:1] == ["--check"]:
        return BUILD
    return RUN_SCRIPT


def _task_op(program: str, words: list[str]) -> str:
    """Returns the op of a task runner: `npm run test:unit`, `cargo clippy`, `make lint`."""
    names = []
    rest = iter(words)
    for word in rest:
        if word in _VALUED:
            next(rest, None)
        elif word == "--":
            break
        elif word[:1] not in "-+" and "=" not in word and not word.isdigit():
            names.append(word)
    default = _TASK_RUNNERS[program]
    if not names:
        return INSTALL if program == "yarn" else default
    if program in ("pnpm", "yarn", "bun") and _PROGRAM_OPS.get(names[0]) in (TEST, BUILD):
        return _PROGRAM_OPS[names[0]]
    if default == BUILD:  # these take several targets, and a test run builds first
        ops = {_op_of_name(name) for name in names}
        return TEST if TEST in ops else INSTALL if names == ["install"] else BUILD
    if names[0] in _GROUPING and len(names) > 1:
        if names[0] == "run" and (default == OTHER or "." in names[1]):
            return RUN_SCRIPT
        op = _op_of_name(names[2 if names[0] == "workspace" and len(names) > 2 else 1])
        op = RUN_SCRIPT if names[0] == "run" and op not in (TEST, BUILD) else op
    else:
        op = RUN_SCRIPT if "." in names[0] and default == RUN_SCRIPT else _op_of_name(names[0])
    if program in _CONTAINER_TOOLS and op == INSTALL:
        return INSPECT if names[0] == "get" else OTHER
    return op or default


def _op_of_name(name: str) -> str | None:
    if op := _TASK_OPS.get(name):
        return op
    ops = [op for part in _NAME_PARTS.findall(name) if (op := _TASK_OPS.get(part.lower()))]
    return next((op for op in ops if op in (TEST, BUILD)), None)
