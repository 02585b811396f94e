import random
import subprocess
import sys
from collections import Counter

import pytest
import tree_sitter
import tree_sitter_bash
from hypothesis import given, settings
from hypothesis import strategies as st

from qc.base.ops import OP_KINDS
from qc.safety.shell import Classification, classify
from qc.safety.shell.parser import parse
from qc.safety.shell.syntax import MAX_LENGTH, MAX_NESTING, ShellSyntaxError

REFUSED = Classification("other", "write")
WORDS = r"""a -n --b=c 'x;y' "p|q" \; a\&b '$(no)' "it's" $v "${v:-x}" *.c {a,b} a#b done $'\''
    "\$(no)" '"' é""".split()  # noqa: SIM905
ARGUMENTS = [
    "$( S )",
    '"x $( S ) y"',
    "<( S )",
    "`p2 'a;b' | p3`",
    "2>&1",
    "> out",
    "< in",
    "\\\n z",
]
STATEMENTS = [
    *("S ; S", "S\nS", "C && S", "C || S", "C | S", "C & S", "C |\n S", "C # no; $(no)\nS"),
    *("( S )", "{ S; }", "v=$( S )", "V=1 C", "if S; then S; else S; fi", "while S; do S; done"),
    *("for v in a $( S ); do S; done", "case $v in a|b) S;; *) S;; esac"),
    *("p0 <<'END'\nno $(no)\nEND\nS", "p0 <<END\nno $(p1) no\nEND\nS"),
]


def random_script(rng, depth):
    def fill(template):
        return "".join(map(expand, template))

    def expand(symbol):
        if symbol == "S":
            return random_script(rng, depth - 1)
        return command(0) if symbol == "C" else symbol

    def command(nesting):
        words = rng.choices(WORDS, k=rng.randrange(4))
        if nesting > 0:
            words.append(fill(rng.choice(ARGUMENTS)))
        return " ".join([f"p{rng.randrange(100)}", *words])

    return fill(rng.choice(STATEMENTS)) if depth > 0 and rng.random() < 0.7 else command(depth)


def command_names(node):
    if node.type == "command_name":
        yield node.text.decode()
    for child in node.children:
        yield from command_names(child)


def test_finds_the_commands_that_tree_sitter_finds():
    reference = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
    rng = random.Random(0)
    compared = 0
    for _ in range(1500):
        script = random_script(rng, 3)
        ours = Counter(command.words[0] for command in parse(script).commands if command.words)
        tree = reference.parse(script.encode()).root_node
        if not tree.has_error:
            assert ours == Counter(command_names(tree)), script
            compared += 1
    assert compared > 1200


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"""a 'b c'"d\"e"\ f""", ["a", 'b cd"e f']),
        ("a b\\\nc \\\n d", ["a", "bc", "d"]),
        (r"a $'x\ty' '' \$x '$x' a$", ["a", "x\ty", "", "$x", "$x", "a$"]),
        ("a 2>&1 b 3 >c d2>e", ["a", "b", "3", "d2"]),
        ("a b\u00a0c\r", ["a", "b\u00a0c\r"]),
    ],
)
def test_words(text, words):
    (command,) = parse(text).commands
    assert command.words == words
    assert all(type(word) is str for word in command.words)


@pytest.mark.parametrize(
    "text",
    ["ls 'a", 'ls "a', "ls `a", "ls $(a", "ls ${a", "(ls", "ls)", "ls |", "&& ls", "ls >", "ls\0"],
)
def test_broken_syntax_is_refused(text):
    with pytest.raises(ShellSyntaxError):
        parse(text)
    assert classify(text) == REFUSED


@pytest.mark.parametrize(
    ("opening", "closing"), [("( ", " )"), ('echo "$( ', ' )"'), ("{ ", "; }"), ("nice ", "")]
)
def test_nesting_limit(opening, closing):
    def nested(depth):
        return classify(opening * depth + "ls" + closing * depth)

    assert nested(MAX_NESTING - 1).effect == "read"
    assert nested(MAX_NESTING + 1) == nested(20_000) == REFUSED


def test_length_limit():
    assert classify("echo " + "a" * (MAX_LENGTH - 5)).effect == "read"
    assert classify("echo " + "a" * MAX_LENGTH) == REFUSED


def test_work_is_bounded_on_repetitive_text():
    """Quadratic work on any of these would take minutes, and meet the cap on CPU time."""
    program = r"""
import resource
from qc.safety.shell import classify
resource.setrlimit(resource.RLIMIT_CPU, (40, 40))
for head, unit, tail in [
    ("", "! ", "ls"), ("ls ", "a ", "$x"), ("ls ", "${a-", ""), ("ls ", "{", ""),
    ("ls ", "1", "x'"),
    ("", "a=1 ", ""), ("", "cd aaaaaaaa;", ""), ("cat <<E\n", "EE", ""), ("", "cat <<E\nE\n", ""),
    ("sed '/", "[", "'"), ("sed '", "p;", "w'"), ("awk '", "(a)+", "/'"), ("printf '", "%1", "' a"),
    ("ls ", "\\\n", ""), ("xargs ", "-Ia ", "ls"), ("ls ", '"$a"', ""), ("rg ", "-g a ", ""),
]:
    classify(head + unit * (120_000 // len(unit)) + tail)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*WORDS, *"'\"`$(){}[]<>|&;\\\n #\udcb2", "cat", "find", "-exec"])))
def test_never_raises(pieces):
    assert classify("".join(pieces)).op in OP_KINDS
    assert classify(" ".join(pieces)).op in OP_KINDS
