import pytest

from qc.answers.values import find_value
from tests.answers.inquiries import first_line, inquiry, is_silent

TREE = {
    "README.md": "Set `SMTP_HOST`, and `OLD_HOST` if you like.\n",
    "Dockerfile": "ENV SMTP_HOST=mail\n",
    "mail.py": '# SMTP_HOST names the relay.\nhost = os.environ["SMTP_HOST"]\n',
    "log.go": 'package a\nconst level = "LOG_LEVEL"\nfunc f() {\n\tl := os.Getenv(level)\n}\n',
    "env.go": 'package a\nconst prefix = "KILN_"\nfunc g() {\n\td := getEnv("TEMP_DIR")\n}\n',
    "cli.rs": "struct A {\n    #[arg(long)]\n    dry_run: bool,\n}\nfn f(a: A) { a.dry_run; }\n",
    "tests/test_mail.py": 'os.environ["SMTP_HOST"] = "x"\n',
}


def variable(root, topic, said="where read", **options):
    return find_value(inquiry(root, "variable", topic, said, **options))


@pytest.mark.parametrize("engine", ["index", "unix"])
@pytest.mark.parametrize(
    ("topic", "said", "line"),
    [
        ("SMTP_HOST", "where read", 'host = os.environ["SMTP_HOST"]'),
        ("SMTP_HOST", "where set", "ENV SMTP_HOST=mail"),
        ("smtp host", "which env var", 'host = os.environ["SMTP_HOST"]'),
        ("LOG_LEVEL", "who reads", "l := os.Getenv(level)"),
        ("KILN_TEMP_DIR", "who reads", 'd := getEnv("TEMP_DIR")'),
        ("--dry-run", "where defined", "dry_run: bool,"),
    ],
)
def test_the_first_hit_does_what_was_asked(make_tree, engine, topic, said, line):
    assert first_line(variable(make_tree(TREE), topic, said, engine=engine)) == line


def test_a_variable_that_is_nowhere_is_absent(make_tree):
    root = make_tree(TREE)
    assert variable(root, "STRIPE_KEY").absent
    assert variable(root, "--colour").absent


def test_no_absence_is_claimed_where_something_could_hide_it(make_tree):
    root = make_tree(TREE | {"vendored/pay.py": 'os.getenv("STRIPE_KEY")\n'})
    for topic in ("STRIPE_KEY", "KILN_CACHE", "OLD_HOST"):
        assert is_silent(variable(root, topic)), topic
    withheld = variable(root, "LOG_LEVEL", allow=lambda path: path != "log.go")
    assert is_silent(withheld)
    assert "log.go" not in repr(withheld)
