"""Seeded trees of made-up text, mixed from pieces that reach the builder's every rule."""

import os
import random

from qc.index.kinds import classify_paths
from qc.kernels import indexing

WORDS = """retry policy cookie session parse header running settings classification HTTPServer
    parseHTTPRows URLs snake_case_name __init__ MAX_SIZE utf8 x 42 café Größe Привет ΑΘΗΝΑ
    設定ファイル 猫 데이터 ภาษาไทย a，b — 🙂""".split()  # noqa: SIM905
SYNTAX = r'''def class func fn pub(crate) static const let var struct enum typedef import from use
    #include #define # // /* */ """ " ' ` \ ( ) (r) { } ; : = => @ #[ & < * . - ``` === ## export
    return if async function'''.split()  # noqa: SIM905
LINES = (
    *("def {}({}):", "class {}({}):", "func (r *{}) {}() {{", "int {}(char *{}) {{", "{} = {}"),
    *("const {} = ({}) => 1;", "import {} ({}", "# {} {}", "{}({})", "{} {}\n====", "}} {}_{};"),
)
FOLDERS = ("", "src/", "src/retry-policy/", "tests/", "docs/設定/", "a.b/c/")
ENDINGS = (".py", ".py", ".go", ".c", ".ts", ".md", ".json", ".yml", ".test.js", "")


def some_word(chance):
    if chance.random() < 0.8:
        return chance.choice(WORDS)
    # Lengths on both sides of the limits on keys, terms and identifiers, and of a vector.
    length = chance.choice((1, 7, 8, 9, 16, 17, 24, 25, 63, 64, 65, 128, 129))
    return "".join(chance.choices("aab_B1", k=length))


def some_line(chance):
    indent = chance.choice(("", "", "    ", "\t"))
    if chance.random() < 0.4:
        return indent + chance.choice(LINES).format(some_word(chance), some_word(chance))
    pieces = (
        chance.choice((some_word(chance), chance.choice(SYNTAX))) + chance.choice(("", " ", " "))
        for _ in range(chance.randrange(9))
    )
    return indent + "".join(pieces)


def some_files(seed, count, most_lines=40):
    chance = random.Random(seed)
    return {
        f"{chance.choice(FOLDERS)}{chance.choice(WORDS)}-{number}{chance.choice(ENDINGS)}": (
            "\n".join(some_line(chance) for _ in range(chance.randrange(most_lines)))
            + chance.choice(("", "\n"))
        )
        for number in range(count)
    }


def build_with(routine, root, files, threads=1):
    """What the native `build` or its twin gives for these files."""
    paths = sorted(map(os.fsencode, files))
    folder = os.open(root, os.O_RDONLY)
    try:
        return routine(folder, paths, *classify_paths(paths), threads)
    finally:
        os.close(folder)


def terms_of(text):
    return [term for _, _, terms in indexing.tokenise(text.encode()) for term in terms]
