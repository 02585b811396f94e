import subprocess

import pytest

from qc.answers.relations.scope import Scope
from qc.answers.values import find_value
from tests.answers.inquiries import first_line, inquiry, is_silent

# A file, a topic, and the value that the first hit's line must have.
STYLES = [
    ("a.go", "package a\nconst (\n\tmaxOpenFiles int = 64\n)\n", "max open files", "64"),
    (
        "a.go",
        'package a\nfunc f() {\n\tflag.IntVar(&d, "max-depth", 7, "how deep")\n}',
        "--max-depth",
        "7",
    ),
    (
        "a.go",
        'package a\ntype C struct {\n\tPort int `env:"PORT" envDefault:"81"`\n}',
        "port",
        "81",
    ),
    (
        "a.go",
        'package a\nfunc f() {\n\tviper.SetDefault("server.port", 82)\n}',
        "server.port",
        "82",
    ),
    (
        "a.go",
        "package a\ntype C struct {\n\tIdleTime int\n}\nvar Keys = C{\n\tIdleTime: 9,\n}",
        "idle time",
        "9",
    ),
    (
        "a.rs",
        "struct A {\n    #[arg(long, default_value_t = 12)]\n    max_depth: u8,\n}",
        "--max-depth",
        "12",
    ),
    (
        "a.rs",
        'struct A {\n  #[serde(default = "few")]\n  workers: u8,\n}\nfn few() -> u8 {\n  4\n}\n',
        "workers",
        "4",
    ),
    (
        "a.rs",
        'fn f() {\n  Arg::new("rate")\n    .long("rate")\n    .default_value("50");\n}',
        "rate",
        "50",
    ),
    (
        "a.rs",
        "fn f(c: C) {\n    let batch_size = c.batch_size.unwrap_or(32);\n}",
        "batch size",
        "32",
    ),
    (
        "a.ts",
        "interface C {\n  pageSize: number;\n}\nz.object({ pageSize: z.int().default(25) });",
        "page size",
        "25",
    ),
    ("a.ts", "const port = Number(process.env.PORT) || 3000;\napp.listen(port);", "port", "3000"),
    ("a.ts", "export const uploadTimeoutMs =\n  5 * 60 * 1000;", "upload timeout", "5 * 60"),
    ("a.js", "cli.option('-p, --port <n>', 'the port to use', '7001');", "--port", "7001"),
    ("a.py", 'p.add_argument(\n    "--jobs",\n    type=int,\n    default=6,\n)', "--jobs", "6"),
    ("a.py", "def fetch(url, max_redirects: int = 11):\n    pass\n", "redirect limit", "11"),
    ("a.py", 'POOL = int(os.getenv("DB_POOL_SIZE", "15"))', "DB_POOL_SIZE", "15"),
    (
        "a.py",
        "class S(BaseModel):\n    grace_period: int = Field(45, ge=0)\n",
        "grace period",
        "45",
    ),
    ("a.rb", "class Invite\n  EXPIRES_IN = 14.days\nend", "invite expiry", "14"),
    ("puma.rb", 'threads_count = ENV.fetch("MAX_THREADS") { 5 }', "MAX_THREADS", "5"),
    ("a.ex", "defmodule A do\n  @max_batch 500\nend", "max batch", "500"),
    ("a.c", "#define MAX_PATH_LEN 260\n", "max path length", "260"),
    ("A.java", 'class A {\n  @Value("${mail.retries:8}")\n  int retries;\n}', "mail.retries", "8"),
    ("config.yml", "cache:\n  port: 1\nserver:\n  port: 8443\n", "server.port", "8443"),
    ("config.toml", "[cache]\nport = 1\n[server]\nport = 8444\n", "server port", "8444"),
    ("run.sh", 'LEVEL="${LOG_LEVEL:-warn}"\n', "LOG_LEVEL", "warn"),
]
TREE = {
    "mail/limits.py": "# Seconds.\nSEND_WAIT = 40\n",
    "mail/client.py": "from .limits import SEND_WAIT\n\ndef send(timeout=SEND_WAIT):\n    pass\n",
    "cache/client.py": "TIMEOUT = 2\nMAX_RETRIES = 3\n\ndef get():\n    retries = 0\n",
    "web/client.py": 'TIMEOUT = 9\nAPI_TOKEN = "hZ8kq2LmN0pXw7Rt5Yb3Vc"\n',
    "tests/test_cache.py": "MAX_RETRIES = 99\n",
}


def value(root, topic, said="default", **options):
    return find_value(inquiry(root, "value", topic, said, **options))


@pytest.mark.parametrize(("path", "text", "topic", "literal"), STYLES)
def test_the_first_hit_is_the_line_with_the_value(make_tree, path, text, topic, literal):
    finding = value(make_tree({path: text}), topic)
    assert literal in first_line(finding)
    assert literal in finding.reason.partition(", at")[0]


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_a_name_is_followed_to_its_literal_and_a_test_is_no_rival(make_tree, engine):
    root = make_tree(TREE)
    finding = value(root, "timeout of the mail client", engine=engine)
    assert first_line(finding) == "SEND_WAIT = 40"
    assert finding.reason == "timeout is 40 through SEND_WAIT, at mail/limits.py:2"
    assert first_line(value(root, "retries", "how many", engine=engine)) == "MAX_RETRIES = 3"


def test_every_word_must_be_accounted_for(make_tree):
    root = make_tree(TREE)
    for topic in ("timeout of the billing client", "min retries", "MAX_WORKERS", "billing.TIMEOUT"):
        assert is_silent(value(root, topic)), topic


def test_rival_values_are_listed_and_unsure(make_tree):
    finding = value(make_tree(TREE), "TIMEOUT")
    assert is_silent(finding)
    assert "is 2" in finding.reason
    assert "is 9" in finding.reason


def test_the_scope_and_the_read_rules_choose_among_rivals(make_tree):
    root = make_tree(TREE)
    assert first_line(value(root, "TIMEOUT", scope=Scope(within="web"))) == "TIMEOUT = 9"
    finding = value(root, "TIMEOUT", allow=lambda path: not path.startswith("web/"))
    assert "web" not in repr(finding)
    finding = value(root, "mail timeout", allow=lambda path: "limits" not in path)
    assert "40" not in repr(finding and (finding.reason, [it.text for it in finding.hits]))


def test_a_reason_quotes_no_secret_and_nothing_outside_the_shown_folder(make_tree):
    root = make_tree(TREE)
    assert value(root, "API_TOKEN").reason == "it is set at web/client.py:2"
    outside = inquiry(root, "value", "MAX_RETRIES", "default", folder="web")
    assert find_value(outside._replace(shown="web")).reason == "it is set at ../cache/client.py:2"


def test_the_limit_the_code_and_the_command(make_tree):
    root = make_tree(TREE)
    finding = value(root, "TIMEOUT", limit=1, code=True)
    assert [hit.code for hit in finding.hits] == ["TIMEOUT = 2"]
    assert finding.total > 1
    assert "TIMEOUT = 2" in subprocess.check_output(finding.commands[0], cwd=root, text=True)


@pytest.mark.parametrize("action", ["value", "variable", "route"])
def test_a_topic_without_a_word_gives_no_answer(make_tree, action):
    root = make_tree(TREE)
    for topic in ("", "--", "_", "(", "\\", "\udcff x", "a" * 500):
        assert is_silent(find_value(inquiry(root, action, topic))), ascii(topic)


def test_a_call_that_looks_something_up_is_no_value(make_tree):
    code = 'package a\nfunc f() {\n\taddr := r.Header.Get("X-Ip")\n}\n'
    assert value(make_tree({"a.go": code}), "address") is None


def test_a_word_that_the_split_left_to_the_action_still_chooses(make_tree):
    root = make_tree({"a.py": "MAX_ROWS_PER_EXPORT = 500\nMAX_ROWS_PER_IMPORT = 20\n"})
    assert first_line(value(root, "rows", "how many go in one import")).endswith("20")
    assert is_silent(value(root, "rows", "how many"))


@pytest.mark.parametrize(
    ("path", "code", "topic"),
    [
        ("a.py", 'ENGINES = frozenset(["scipy", "h5"])\n', "engine"),
        ("a.py", "threads = os.cpu_count() or 1\n", "threads"),
        (
            "a.rs",
            "fn f() {\n    let threads = available_parallelism().map_or(1, get);\n}",
            "threads",
        ),
        ("a.cs", "class A\n{\n void F()\n {\n  r.MaxDepth = B.MaxDepth;\n }\n}", "MaxDepth"),
    ],
)
def test_choices_a_last_resort_and_a_value_handed_on_are_no_default(make_tree, path, code, topic):
    assert is_silent(value(make_tree({path: code}), topic))
