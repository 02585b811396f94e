"""Makes the trees and logs that the benchmarks work on."""

import os
import random
import re
import shutil
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from tests.logs import START, ClaudeLog

# Beside the native one.
BACK_ENDS = ("python", "numba") if find_spec("numba") else ("python",)
WORDS = (
    *("cookie", "timeout", "urlencode", "socket", "boundary", "charset", "deprecated", "signal"),
    *("locale", "redirect", "traceback", "pickle", "timezone", "digest", "cursor", "template"),
)
TASKS = (
    ("where is the {word} handled", lambda log, word, path: log.grep(word).read(path)),
    ("explain how {path} deals with {word}", lambda log, word, path: log.read(path)),
    ("fix the {word} bug in {path}", lambda log, word, path: log.read(path).edit(path)),
    ("run the {word} tests", lambda log, word, path: log.bash(f"pytest -k {word}", "Run tests")),
    ("commit the {word} change", lambda log, word, path: log.bash(f"git commit -am '{word}'")),
)
PROMPTS_PER_SESSION = 8
MIDDLE_OF_A_UUID = re.compile(rb"-[0-9a-f]{4}(?=-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12})")


def files_under(folder, pattern="*"):
    return sorted(path for path in Path(folder).rglob(pattern) if path.is_file())


def describe(folder, pattern="*"):
    files = files_under(folder, pattern)
    return f"{len(files):,} files, {sum(path.stat().st_size for path in files) / 1e6:,.1f} MB"


def text_of(folder):
    contents = (path.read_bytes() for path in files_under(folder))
    joined = b"".join(content for content in contents if b"\0" not in content)
    return joined.decode(errors="replace").encode()


def multiply_tree(source, target, copies):
    """Makes real copies. Hard links cannot be watched, so qc would check each at every ask."""
    for copy in range(copies):
        copy_tree(source, target / f"copy{copy}", also_without=[".git"])
    return target


def copy_tree(source, target, also_without=()):
    not_source = shutil.ignore_patterns(
        "__pycache__", "site-packages", "*.so", "*.a", *also_without
    )
    return shutil.copytree(source, target, symlinks=True, ignore=not_source)


def subfolder_of_about(tree, size):
    """Finds the folder, `tree` itself included, whose bytes come nearest to `size`."""
    sizes = Counter()
    for path in files_under(tree):
        for folder in path.relative_to(tree).parents:
            sizes[folder] += path.stat().st_size
    return tree / min(sizes, key=lambda folder: abs(sizes[folder] - size))


def make_up_logs(folder, tree, sessions):
    """Writes sessions on `tree`. As in real logs, most bytes are what the tools gave back."""
    chance = random.Random(0)
    sources = files_under(tree, "*.py") or files_under(tree)
    for session in range(sessions):
        log = ClaudeLog(tree, f"00000000-0000-4000-8000-{session:012x}", START + 3600 * session)
        for _ in range(PROMPTS_PER_SESSION):
            (prompt, act), word = chance.choice(TASKS), chance.choice(WORDS)
            source = chance.choice(sources)
            path = source.relative_to(tree)
            act(log.prompt(prompt.format(word=word, path=path)), word, path)
            for consulted in chance.choices(sources, k=chance.randrange(6)):
                result = log.read(consulted.relative_to(tree)).records[-1]["message"]["content"][0]
                result["content"] = consulted.read_text(errors="replace")[:20_000]
            log.say("Done.")
        log.write(folder / "project")
    return folder


def live_log(tree, size):
    """Makes the log of a running session, of about `size` bytes, that reads some files."""
    chance, log = random.Random(1), ClaudeLog(tree, "live")
    sources = files_under(tree, "*.py")[::4]
    while len(log.bytes()) < size:
        log.prompt(f"look into the {chance.choice(WORDS)} handling")
        for source in chance.choices(sources, k=8):
            result = log.read(source.relative_to(tree)).records[-1]["message"]["content"][0]
            result["content"] = source.read_text(errors="replace")[:20_000]
        log.say("Done.")
    return log


def multiply_logs(source, target, copies):
    """Makes copies with ids of their own, which the miner therefore takes for new sessions."""
    for log in files_under(source, "*.jsonl"):
        name = os.fsencode(log.relative_to(source))
        pieces = MIDDLE_OF_A_UUID.split(log.read_bytes())
        for copy in range(copies):
            mark = b"-%04x" % copy
            path = target / str(copy) / os.fsdecode(MIDDLE_OF_A_UUID.sub(mark, name))
            path.parent.mkdir(parents=True, exist_ok=True)
            content = mark.join(pieces)
            for prefix in b'"msg_', b'"toolu_', b'"call_':
                content = content.replace(prefix, prefix + b"%d" % copy)
            path.write_bytes(content)
    return target
