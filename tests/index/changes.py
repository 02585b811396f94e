"""Seeded changes to a working tree, of every kind that bears on what is indexed."""

import os
import shutil
import subprocess
from contextlib import suppress

FOLDERS = ["", "a/", "a/b/", "a/b/a/", "a.b/", "b/", "vendor/", "vendor/a/", "node_modules/a/"]
SOURCES = ["x.py", "y.tmp", "z.png"]
NAMES = [
    "a",
    "b",
    *SOURCES,
    *SOURCES,
    ".gitignore",
    ".gitignore",
    ".ignore",
    "pyvenv.cfg",
    "LICENSE",
]
RULES = ["*.tmp", "b/", "!y.tmp", "x.py", "*", "/a", "# nothing", "X.PY", "vendor/"]
FIRST_FILES = {f"{folder}{name}": "first" for folder in FOLDERS for name in SOURCES}
SELECTIONS = [((), ()), (("node_modules/a/", "a/b/x.py"), ()), (("vendor/", "*.tmp"), ("a.b/",))]
GIT_COMMANDS = [
    *[("add", "--force", "."), ("read-tree", "--empty"), ("commit", "-qam", "more")] * 2,
    ("checkout", "-qf", "HEAD~"),
    ("checkout", "-qf", "-"),
    ("config", "core.ignorecase", "true"),
    ("config", "core.ignorecase", "false"),
]


def change_at_random(chance, root, git):
    def pick():
        return root / (chance.choice(FOLDERS) + chance.choice(NAMES))

    def folder():
        return root / chance.choice(FOLDERS[1:])

    path, action = pick(), chance.choice("wwwwwaaddmmffioslggunN")
    word = f"word{chance.randrange(40)}"
    # The tree's present shape may not allow the change.
    with suppress(OSError, subprocess.CalledProcessError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if action == "w":
            path.write_text(f"{chance.choice(RULES)}\n{word}\n")
        elif action == "a":
            (root / "draft").write_text(f"{word}\n")
            os.replace(root / "draft", path)
        elif action == "d":
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        elif action == "m":
            path.rename(pick())
        elif action == "f":
            folder().rename(folder())
        elif action in "io":
            outside = root.with_name(f"outside{chance.randrange(10**9)}")
            (outside / "new/b").mkdir(parents=True)
            (outside / "new/b/x.py").write_text(word)
            (target := folder()).rename(outside / "old")
            if action == "i":
                (outside / "new").rename(target)
        elif action == "s":
            (one := folder()).rename(root / "aside")
            (other := folder()).rename(one)
            (root / "aside").rename(other)
        elif action == "l":
            path.unlink(missing_ok=True)
            path.symlink_to(".")
        elif action == "g":
            git(chance.choice([root, root, root / "a"]), *chance.choice(GIT_COMMANDS))
        elif action == "u":
            (root / chance.choice(["", "a"]) / ".git/info/exclude").write_text(chance.choice(RULES))
        elif action == "n":
            git(root / "a", "init", "-q")
        elif (root / "a").resolve() != root:
            shutil.rmtree(root / "a/.git")
