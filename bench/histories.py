"""Makes a history for a tree that has none, and questions about a history."""

import random
import re
import subprocess

from bench.inputs import WORDS, files_under

KINDS = (
    *("last change of a file", "last change of a symbol", "addition of a file"),
    *("addition of a symbol", "addition of a text", "commits about a word"),
)
_FUNCTION = re.compile(r"^def ([a-z]+(?:_[a-z]+)+)\(.*\n(?:[ )].*\n|\n+(?= ))*", re.MULTILINE)
_MESSAGE = re.compile(r"""Error\(\s*["']([A-Za-z]+(?: [A-Za-z]+){3,8})""")
_DEFINITIONS = re.compile(rb"(?m)^(?=def |class )")
_MOST_FILES = 400


def _sources(tree):
    return [it for it in files_under(tree, "*.py") if "test" not in str(it.relative_to(tree))]


def make_up_history(folder, tree, commits):
    """Grows some of the tree's files a few definitions at a time, in a random order."""
    chance, sources = random.Random(0), _sources(tree)
    pieces = {
        str(path.relative_to(tree)): _DEFINITIONS.split(path.read_bytes())
        for path in chance.sample(sources, min(len(sources), _MOST_FILES))
    }
    steps = [path for path, parts in pieces.items() for _ in parts]
    chance.shuffle(steps)
    grown, stream, size = dict.fromkeys(pieces, 0), [], max(len(steps) // commits, 1)
    for at in range(0, len(steps), size):
        message = f"Handle the {chance.choice(WORDS)} in {steps[at]}".encode()
        who = b"committer Bench <bench@example.invalid> %d +0000" % (1_600_000_000 + 3600 * at)
        stream += [b"commit refs/heads/main", who, b"data %d" % len(message), message]
        for path in steps[at : at + size]:
            grown[path] += 1
            text = b"".join(pieces[path][: grown[path]])
            stream += [b"M 644 inline " + path.encode(), b"data %d" % len(text), text]
    git = ["git", "-C", folder]
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    subprocess.run([*git, "fast-import", "--quiet"], input=b"\n".join(stream) + b"\n", check=True)
    subprocess.run([*git, "repack", "-adfq"], check=True)
    subprocess.run([*git, "reset", "-q", "--hard"], check=True)
    return folder


def history_questions(tree, count):
    """Maps each kind to questions, each with the arguments of the `git log` that answers it."""
    texts = {str(it.relative_to(tree)): it.read_text(errors="replace") for it in _sources(tree)}
    everything = "".join(texts.values())
    chance, functions = random.Random(0), []
    for path, text in texts.items():
        for found in _FUNCTION.finditer(text):
            first, last = (text.count("\n", 0, at) + 1 for at in (found.start(), found.end() - 1))
            functions.append((found[1], f"-L{first},{last}:{path}"))
    drawn = chance.choices(functions, k=10 * count)
    functions = [it for it in drawn if everything.count(f"def {it[0]}(") == 1][:count]
    paths = chance.choices(list(texts), k=count)
    messages = chance.choices(_MESSAGE.findall(everything), k=count)
    words = chance.choices(WORDS, k=count)
    columns = (
        [(f"who last changed {it}", ["-1", "--", it]) for it in paths],
        [(f"who last changed {name}", ["-1", "-s", lines]) for name, lines in functions],
        [(f"when was {it} added", ["--follow", "--diff-filter=A", "--", it]) for it in paths],
        [(f"when was {name} added", ["--reverse", f"-S{name}"]) for name, _ in functions],
        [(f'when was "{it}" added', ["--reverse", f"-S{it}"]) for it in messages],
        [(f"list the commits about {it}", ["-i", f"--grep={it}"]) for it in words],
    )
    return dict(zip(KINDS, columns, strict=True))
