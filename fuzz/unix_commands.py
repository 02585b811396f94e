"""qc's commands reach exactly the files that count, and take any text as a fixed string.

Trees have odd names and random ignore files. Both rg, if installed, and PATH's find and grep run.

python fuzz/unix_commands.py SECONDS [SEED]
"""

import os
import random
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from qc.answers.converge.templates import Templates, glob_literal, needle
from qc.answers.unix.workspace import Workspace

PIECES = [*"aab..*?[]{}!#^$(),;+=-\\ :'\"\n\té", "{}", ".png", ".env", "vendor", "-e", "-print"]


def odd_text(generator: random.Random) -> str:
    return "".join(generator.choices(PIECES, k=generator.randint(1, 4)))


def grow(root: Path, generator: random.Random) -> dict[str, str]:
    names = [name for _ in range(8) if (name := odd_text(generator)) not in (".", "..")]
    # In a command's output, a path that holds a line break and then "./" looks like two.
    names = [name for name in names if not name.endswith("\n.")]
    texts = {}
    for _ in range(20):
        path = "/".join(generator.choices(names, k=generator.randint(1, 3)))
        text = f"x {odd_text(generator)}{odd_text(generator)}\n"
        with suppress(OSError):
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
            texts[path] = text
    ignored = ["/".join(generator.choices(names, k=generator.randint(1, 2))) for _ in range(2)]
    rules = "".join(f"/{glob_literal(path)}\n" for path in ignored)
    (root / ".gitignore").write_text(rules + "/.gitignore\n")
    return texts


def check(root: Path, generator: random.Random) -> None:
    texts, tree = grow(root, generator), Workspace(root)
    wanted = ["x", *filter(None, (needle(odd_text(generator)) for _ in range(3)))]
    for rg in {False, tree.templates.rg}:
        commands = [Templates(tree.templates.bounds, rg).count([text]) for text in wanted]
        results = tree.run(commands)
        for text, command, result in zip(wanted, commands, results, strict=True):
            having = {path for path in tree.files if text in texts[path]}
            assert not result.stderr, (command, result.stderr)
            assert set(tree.counts_in(result.stdout)) == having, (command, having, result.stdout)
        for path in texts.keys() - tree.files.keys():
            entered = os.fsencode(f"\n./{path}:1\n") in b"\n" + results[0].stdout
            assert not (entered and path.isprintable()), (commands[0], path)


if __name__ == "__main__":
    end, runs = time.monotonic() + float(sys.argv[1]), 0
    seeded = random.Random(int(sys.argv[2]) if sys.argv[2:] else 0)
    while time.monotonic() < end:
        with tempfile.TemporaryDirectory() as folder:
            check(Path(folder), seeded)
        runs += 1
    print(f"{runs} trees")
