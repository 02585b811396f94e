"""Seeded trees, mixed from pieces that reach the builder's every rule, and queries about them."""

import os
import random
from array import array

from qc.base.formats import segment as f
from qc.base.formats.request import Request
from qc.index.kinds import classify_paths
from qc.index.tokeniser import tokenise
from qc.index.walk import Walker

WORDS = """retry policy cookie session parse header running settings classification HTTPServer
    parseHTTPRows URLs snake_case_name __init__ MAX_SIZE utf8 x 42 café Größe Привет ΑΘΗΝΑ
    設定ファイル 猫 데이터 ภาษาไทย a，b — 🙂 Cafe\u0301 \u0308 и\u0306\u0301""".split()  # noqa: SIM905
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
    return [term for _, _, terms in tokenise(text.encode()) for term in terms]


def some_request(chance):
    words = chance.sample(WORDS, chance.randrange(1, 6))
    shares = [chance.random() for _ in words]
    return Request(
        [
            (term, 1 << n | chance.choice((0, 0, 1)), chance.random() < 0.2)
            for n, word in enumerate(words)
            for term in terms_of(word)
        ],
        [share / sum(shares) for share in shares],
        [chance.randrange(50) for _ in words],
        chance.randrange(1 << len(words)),
        [f.name_hash(word.encode()) for word in words],
    )


def answers(searcher, seed, files):
    """Of every kind of query: what must be equal, and the features, which need only be close."""
    chance = random.Random(seed)
    request, file = some_request(chance), chance.choice(files)
    priors = [chance.random() for _ in f.FILE_KINDS]
    limits = chance.choice((1, 5, 999)), chance.randrange(2), chance.randrange(1 << 13)
    lines, rows = zip(*searcher.blocks(request, files), strict=True)
    block_rows = b"".join(rows)
    exact = [lines, searcher.shortlist(request, priors, *limits, chance.choice((b"", b"src")))]
    words = {term: 1 << at % 3 for at, (term, _, _) in enumerate(request.probes)}
    weights = [chance.random() for _ in range(8 * len(f.FILE_KINDS))]
    exact += [searcher.passages(words, it, chance.randrange(4), weights) for it in (1, 2, 3)]
    for term, _, _ in request.probes:
        exact += [searcher.frequency(term), searcher.files_with(term, limits[2])]
        exact += [searcher.lines_with(term, file), searcher.similar_terms(term + b"s", 2)]
    return exact, array("f", bytes(searcher.describe(request, files, 2)) + block_rows).tolist()


def list_files(root):
    """The sorted, relative paths that their names allow."""
    return sorted(Walker(root).manifest().files())
