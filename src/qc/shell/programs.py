"""The op-kinds of programs that are never taken to only read."""

from __future__ import annotations

import re

from qc.ops import (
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


def _by_name(names_of_op: dict[str, str]) -> dict[str, str]:
    return {name: op for op, names in names_of_op.items() for name in names.split()}


PROGRAM_OPS = _by_name(
    {
        SEARCH_TEXT: "ack ugrep ast-grep sg pcregrep",
        FIND_FILE: "mdfind plocate",
        LIST_DIR: "dir lsd Get-ChildItem",
        READ_FILE: "less more bat batcat zless bzcat xzcat pdftotext xmllint Get-Content",
        INSPECT: """top htop ldd otool objdump sysctl dmesg journalctl ifconfig ip cloc tokei scc
            nvidia-smi man mount getent vmstat iostat fuser ffprobe identify exiftool mdls jobs
            history system_profiler tasklist where""",
        EDIT: "apply_patch applypatch patch ed ex vi vim nvim nano sd sponge dos2unix",
        FILE_OP: """rm rmdir mv cp mkdir touch ln chmod chown chgrp tar zip unzip gzip gunzip xz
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
TASK_RUNNERS = _by_name(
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
_NAME_PARTS = re.compile(r"[A-Z]?[a-z0-9]+")


def task_op(program: str, words: list[str]) -> str:
    """The op of a task runner: `npm run test:unit`, `cargo clippy`, `make lint`."""
    names = []
    rest = iter(words)
    for word in rest:
        if word in _VALUED:
            next(rest, None)
        elif word == "--":
            break
        elif word[:1] not in "-+" and "=" not in word and not word.isdigit():
            names.append(word)
    default = TASK_RUNNERS[program]
    if not names:
        return INSTALL if program == "yarn" else default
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
