"""Has the qc that is installed beside this interpreter mine and answer, on the native back end."""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from importlib import resources
from pathlib import Path

LOGS = Path(__file__).resolve().parents[1] / "examples" / "logs"
HOMES = ("HOME", "QC_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME")
FILES = {
    "shop/billing.py": "RATE = 5\n\n\ndef round_invoice_total(cents):\n    return cents\n",
    "shop/views.py": "from shop.billing import round_invoice_total\n\nround_invoice_total(3)\n",
    "README.md": "# Shop\n\nA small shop that sells tea.\n",
}


def run_qc(*arguments):
    command = [Path(sysconfig.get_path("scripts"), "qc"), *arguments, "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    assert done.returncode in (0, 1), command
    return json.loads(done.stdout)


def check(scratch):
    os.environ.update({name: str(scratch / name) for name in HOMES}, QC_BACKEND="native")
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
    answer = run_qc("ask", "where is round_invoice_total defined")
    first = answer["hits"][0]
    assert (first["path"], first["line"]) == ("shop/billing.py", 4), answer
    kernels = qc.kernels.get()
    print(f"mined {pairs} pairs and answered, on {kernels.name} with {kernels.instruction_set}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder).resolve())
