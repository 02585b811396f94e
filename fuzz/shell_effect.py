"""Bash is the judge: a script that is called `read` must leave a throw-away folder as it was.

Scripts are valid ones, mutated with bits of syntax. Their only writes make a file in that folder:
no piece names an absolute path, a parent folder or the network.

python fuzz/shell_effect.py SECONDS [SEED]
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from qc.base.ops import READ
from qc.safety.shell import classify

PAYLOADS = ["touch made", "$(touch made)", "`touch made`", ";touch made;", "\ntouch made\n"]
PAYLOADS += [">made", "-omade", "a[$(touch made)]", "w made", 'system("touch made")', '>"made"']
TEMPLATES = [
    *(
        "echo '@'",
        'echo "\\@"',
        "echo a #@",
        "echo $'@'",
        "echo \"$(echo '@')\"",
        "echo `echo '@'`",
    ),
    *("cat <<'E'\n@\nE", "cat <<-E\n\\@\n\tE", "echo $(cat <<'E'\n@\nE\n)", "cat <<< '@'"),
    *(
        "x='@'; echo ${x:-a} $x",
        "x='@'; sort text -- \"$x\"",
        "for x in 'a@'; do sort \"$x\"; done",
    ),
    *("[[ a == '@' ]]", "[[ a =~ (a|'@') ]]", "[ -n '@' ]", "case '@' in a) ls;; *) ls;; esac"),
    *("x=(a '@')", "echo $((1+2)) '@'", "echo {a,b}'@'", "printf %s '@'", "bash -c \"echo '@'\""),
    *("sed 's,a,@,' text", "sed -n '\\,@,p' text", "sed 's,[a]@,b,g;p' text", "sed 'a x@' text"),
    *("awk '{ print \"@\" }' text", "awk '{ print (1) } #@' text", "echo '@' | xargs echo"),
    *("find text -exec echo '@' \\;", "if ls; then echo '@'; fi", "sh -c \"echo '@'\""),
]
SYNTAX = [*"'\"`\\$(){}[]<>|&;#!=,-*@ \t\nEx", "\\\n", "$(", "${", "$x", "]]", "<<E", "$'", "\nE\n"]


def random_script(rng: random.Random) -> str:
    parts = rng.choices(TEMPLATES, k=rng.randint(1, 2))
    script = rng.choice(";\n|").join(part.replace("@", rng.choice(PAYLOADS)) for part in parts)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(script) + 1)
        script = script[:at] + rng.choice([*SYNTAX, ""]) + script[at + (rng.random() < 0.3) :]
    return script


def changes_folder(script: str, folder: Path) -> bool:
    with subprocess.Popen(
        [shutil.which("bash"), "-c", script],
        cwd=folder,
        env={"PATH": os.defpath, "HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            process.communicate(timeout=5)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
    return os.listdir(folder) != ["text"] or (folder / "text").read_text() != "a\n"


def main(seconds: float, seed: int = 0) -> int:
    rng = random.Random(seed)
    deadline = time.monotonic() + seconds
    made = ran = faults = 0
    while time.monotonic() < deadline:
        script = random_script(rng)
        made += 1
        if classify(script).effect != READ:
            continue
        ran += 1
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "text").write_text("a\n")
            if changes_folder(script, Path(folder)):
                faults += 1
                print(f"called read, but wrote: {script!r}", flush=True)
    print(f"{made} scripts, {ran} called read and run, {faults} wrote")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
