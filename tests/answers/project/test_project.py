import json

import pytest

from qc.answers.project import ACTIONS, find_in_project
from qc.answers.relations.scope import Scope
from tests.answers.inquiries import SURE, inquiry, is_silent


def package(**fields):
    return json.dumps(fields, indent=2)


MONOREPO = {
    "README.md": "# Kiln\n\n[![ci](a.svg)](b)\n\nKiln fires [pots](x) on a schedule. Try it.\n",
    "LICENSE": "Copyright\n\nPermission is hereby granted, free of charge, to any person\n",
    "package.json": package(
        name="kiln",
        version="1.2.0",
        packageManager="pnpm@9.1.0",
        scripts={"test": "turbo test", "test:e2e": "playwright test", "dev": "turbo dev"},
    ),
    "pnpm-workspace.yaml": "packages:\n  - apps/*\ncatalog:\n  zod: ^3.22.0\n",
    "apps/web/package.json": package(
        name="@kiln/web",
        scripts={"test": "vitest"},
        dependencies={"svelte": "^5.1", "zod": "catalog:"},
    ),
    "apps/admin/package.json": package(name="@kiln/admin", dependencies={"svelte": "^4.2"}),
    "apps/cli/package.json": package(name="@kiln/cli", bin={"kiln": "dist/run.js"}),
    "apps/cli/src/run.ts": "run();\n",
    ".github/workflows/ci.yml": "jobs:\n  unit:\n    steps:\n      - run: pnpm vitest\n",
    ".github/workflows/audit.yml": "jobs:\n  audit:\n    steps:\n      - run: pnpm audit\n",
}
POM = """<project>
  <properties><guava.version>33.0</guava.version></properties>
  <dependency>
    <artifactId>guava</artifactId>
    <version>${guava.version}</version>
  </dependency>
</project>"""
# A file, a question, and how the answer begins.
ECOSYSTEMS = [
    ("go.mod", "module a\n\ngo 1.22\n", "version golang", "go 1.22"),
    (
        "go.mod",
        "module a\nrequire (\n\tx.io/go-chi/chi/v5 v5.0.1\n)\n",
        "version chi",
        "x.io/go-chi/chi/v5 v5.0.1",
    ),
    ("go.mod", "module a\n", "command tests", "run `go test ./...`"),
    ("Cargo.toml", '[package]\nrust-version = "1.80"\n', "version msrv", "rust 1.80"),
    ("Cargo.toml", '[dependencies.tokio]\nversion = "1.4"\n', "version tokio", "tokio 1.4"),
    (
        "pyproject.toml",
        '[project]\ndependencies = [\n  "Flask[async]>=3",\n]\n',
        "version flask",
        "Flask >=3",
    ),
    (
        "pyproject.toml",
        '[tool.poetry.dependencies]\npython = "^3.11"\n',
        "version python",
        "python ^3.11",
    ),
    ("setup.py", 'setup(install_requires=["a[x]", "numpy<2"])\n', "version numpy", "numpy <2"),
    ("requirements.txt", "# pins\nredis==5.0 # cache\n", "version redis", "redis ==5.0"),
    ("Gemfile", 'gem "rails", "~> 7.1"\n', "version rails", "rails ~> 7.1"),
    (".ruby-version", "3.3.1\n", "version ruby", "ruby 3.3.1"),
    (".tool-versions", "nodejs 20.1.0\n", "version node", "node 20.1.0"),
    ("pom.xml", POM, "version guava", "guava 33.0"),
    (
        "build.gradle",
        "dependencies {\n  implementation 'a.b:okhttp:4.12'\n}\n",
        "version okhttp",
        "okhttp 4.12",
    ),
    (
        "composer.json",
        package(require={"laravel/framework": "^11"}),
        "version laravel",
        "laravel/framework ^11",
    ),
    (
        "mix.exs",
        'defp deps do\n  [\n    {:jason, "~> 1.4"}\n  ]\nend\n',
        "version jason",
        "jason ~> 1.4",
    ),
    ("A.csproj", "<TargetFramework>net8.0</TargetFramework>\n", "version .net", "dotnet net8.0"),
    ("CMakeLists.txt", "project(a VERSION 2.1)\n", "version ", "version 2.1"),
    (
        "compose.yml",
        "services:\n  db:\n    image: postgres:16\n",
        "version postgres",
        "postgres 16",
    ),
    ("Makefile", "all:\n\ttrue\nfmt:\n\ttrue\n", "command format the code", "run `make fmt`"),
    ("justfile", "lint:\n  true\n", "command linter", "run `just lint`"),
    ("Taskfile.yml", "tasks:\n  build:\n    cmds: [x]\n", "command compile", "run `task build`"),
    ("Rakefile", "RSpec::Core::RakeTask.new(:spec)\n", "command tests", "run `rake spec`"),
    (
        "README.md",
        "## Tests\n```\npip install pytest\npytest -q\n```\n",
        "command tests",
        "run `pytest -q`",
    ),
]


def ask(root, question, said="", **options):
    action, _, topic = question.partition(" ")
    return find_in_project(inquiry(root, action, topic, said, **options))


@pytest.mark.parametrize(("path", "text", "question", "answer"), ECOSYSTEMS)
def test_each_ecosystem_is_read(make_tree, path, text, question, answer):
    finding = ask(make_tree({path: text}), question)
    assert finding.reason.startswith(f"{answer}, in {path}")
    assert finding.confidence >= SURE


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_a_monorepo_is_answered_from_its_root_or_the_named_package(make_tree, engine):
    root = make_tree(MONOREPO)
    for question, place, answer in [
        ("about", "README.md:5", "Kiln fires pots on a schedule,"),
        ("licence", "LICENSE:1", "MIT"),
        ("version", "package.json:3", "version 1.2.0"),
        ("version pnpm", "package.json:4", "pnpm 9.1.0"),
        ("version zod", "pnpm-workspace.yaml:4", "zod ^3.22.0"),
        ("version svelte admin", "apps/admin/package.json:4", "svelte ^4.2"),
        ("dependencies web", "apps/web/package.json:7", "2 declared: svelte, zod"),
        ("command tests", "package.json:6", "run `pnpm run test`"),
        ("command end-to-end tests", "package.json:7", "run `pnpm run test:e2e`"),
        ("command dev server", "package.json:8", "run `pnpm run dev`"),
        ("command web tests", "apps/web/package.json:4", "run `pnpm run test` from apps/web/"),
        ("entry cli", "apps/cli/src/run.ts:1", "the entry point"),
        ("ci", ".github/workflows/ci.yml:1", "GitHub Actions"),
        ("ci tests", ".github/workflows/ci.yml:4", "run: pnpm vitest"),
    ]:
        finding = ask(root, question, engine=engine)
        assert f"{finding.hits[0].path}:{finding.hits[0].line}" == place, question
        assert finding.reason.startswith(answer)
        assert finding.confidence >= SURE, question


def test_rival_versions_are_unsure_unless_the_folder_or_the_scope_decides(make_tree):
    root = make_tree(MONOREPO)
    finding = ask(root, "version svelte")
    assert is_silent(finding)
    assert "^4.2" in finding.reason
    assert "^5.1" in finding.reason
    for options in ({"folder": "apps/web/src"}, {"scope": Scope(within="apps/web")}):
        finding = ask(root, "version svelte", **options)
        assert (finding.hits[0].path, finding.confidence >= SURE) == ("apps/web/package.json", True)


@pytest.mark.parametrize(
    "question",
    ["command load tests", "about scheduler", "licence svelte", "entry worker", "ci deploy"],
)
def test_a_word_that_nothing_accounts_for_gives_no_answer(make_tree, question):
    assert is_silent(ask(make_tree(MONOREPO), question))


def test_a_dependency_is_absent_only_if_nothing_names_it(make_tree):
    root = make_tree(MONOREPO | {"index.html": '<script src="/htmx.js"></script>\n'})
    assert ask(root, "version lodash", "do we use").absent
    assert is_silent(ask(root, "version htmx", "do we use"))


@pytest.mark.parametrize("action", ACTIONS)
def test_a_refused_file_is_never_named_or_denied_to_exist(make_tree, action):
    root = make_tree(MONOREPO)
    finding = ask(root, action, allow=lambda path: False)
    assert finding is None or not (finding.hits or finding.absent)


@pytest.mark.parametrize("action", ACTIONS)
def test_a_broken_manifest_declares_nothing(make_tree, action):
    broken = {
        "package.json": '{"name": ',
        "Cargo.toml": "[[",
        "Taskfile.yml": "a: [",
        "x.gemspec": "",
    }
    finding = ask(make_tree(broken), action)
    assert finding is None or finding.hits == () or finding.reason.startswith("run `cargo")


def test_a_reason_quotes_no_secret(make_tree):
    needs = {"pots": "git+https://bot:hZ8kq2LmN0pXw7Rt5Yb3Vc@example.com/pots.git"}
    finding = ask(make_tree({"package.json": package(dependencies=needs)}), "version pots")
    assert finding.reason == "see package.json:3"


def test_a_version_that_no_manifest_has_may_be_a_constant(make_tree):
    root = make_tree(MONOREPO | {"wire.ts": "export const PROTOCOL_VERSION = 7;\n"})
    assert ask(root, "version protocol").reason == "PROTOCOL_VERSION is 7, at wire.ts:1"


def test_a_version_is_of_the_package_that_was_named(make_tree):
    root = make_tree(
        {
            "package.json": package(name="kiln", version="1.2.0", dependencies={"next": "15.1"}),
            "oven/package.json": package(name="oven", dependencies={"zod": "3.1", "ui-tabs": "1"}),
            "glaze/package.json": package(name="glaze", dependencies={"zod": "4.2"}),
        }
    )

    def ask(topic, said):
        return find_in_project(inquiry(root, "version", topic, said))

    assert ask("next", "which version are we on").reason.startswith("next 15.1")
    assert ask("zod", "what version of does oven use").reason.startswith("zod 3.1")
    assert ask("zod", "what version of does glaze use").reason.startswith("zod 4.2")
    assert is_silent(ask("monorepo", "do we use a"))
    assert is_silent(ask("tabs", "are we using"))
