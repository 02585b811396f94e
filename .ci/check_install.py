"""Has the qc that is installed beside this interpreter mine and answer, alone and by its server.

An argument names the program to run, such as a link to it.
"""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from importlib import resources
from pathlib import Path

LOGS = Path(__file__).resolve().parents[1] / "examples" / "logs"
PROGRAM = sys.argv[1] if sys.argv[1:] else Path(sysconfig.get_path("scripts"), "qc")
QUESTION = "where is round_invoice_total defined"
HOMES = ("HOME", "QC_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME")
FILES = {
    "shop/billing.py": "RATE = 5\n\n\ndef round_invoice_total(cents):\n    return cents\n",
    "shop/views.py": "from shop.billing import round_invoice_total\n\nround_invoice_total(3)\n",
    "README.md": "# Shop\n\nA small shop that sells tea.\n",
}


def run_qc(*arguments):
    command = [PROGRAM, *arguments, "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    assert done.returncode in (0, 1), command
    return json.loads(done.stdout)


def check_server(hits):
    try:
        for _ in range(20):
            assert run_qc("ask", QUESTION)["hits"] == hits
            if any(server.get("served") for server in run_qc("server", "status")["servers"]):
                return
        raise AssertionError("the server answered nothing")
    finally:
        run_qc("server", "stop")


def check(scratch):
    os.environ.update({name: str(scratch / name) for name in HOMES}, QC_BACKEND="native")
    os.environ.pop("QC_SERVER", None)
    repo = scratch / "repo"
    for path, text in FILES.items():
        (repo / path).parent.mkdir(parents=True, exist_ok=True)
        (repo / path).write_text(text)
    os.chdir(repo)

    import qc

    assert Path(qc.__file__).is_relative_to(sys.prefix), f"{qc.__file__} is not an installed copy"
    assert (resources.files("qc") / "py.typed").is_file()
    pairs = run_qc("mine", LOGS, "--map", f"/home/dev/qc={repo}")["pairs"]
    assert pairs
    answer = run_qc("ask", QUESTION)
    first = answer["hits"][0]
    assert (first["path"], first["line"]) == ("shop/billing.py", 4), answer
    assert first["text"].strip() in run_qc("brief", QUESTION)["text"]
    check_server(answer["hits"])
    subprocess.run([sys.executable, "-m", "qc", "--version"], check=True)
    kernels = qc.kernels.get()
    print(f"mined {pairs} pairs, answered and briefed on {kernels.name}, {kernels.instruction_set}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder).resolve())
