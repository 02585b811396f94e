import asyncio
import json
import os
import sys
from inspect import signature
from pathlib import Path

import pytest

from qc import Compiler

mcp = pytest.importorskip("mcp")

QC = str(Path(sys.executable).with_name("qc"))


def test_the_sdk_s_client_over_a_pipe(unindexed, tmp_path):
    repo, outside = unindexed, tmp_path / "outside.py"
    outside.write_text("def leaked_function():\n    pass\n")
    (repo / "link.py").symlink_to(outside)
    environment = os.environ | {"CLAUDE_PROJECT_DIR": str(repo)}
    server = mcp.StdioServerParameters(command=QC, args=["mcp"], env=environment, cwd=tmp_path)

    async def session():
        async with mcp.Client(server) as client:

            async def ask(intent, **more):
                result = await client.call_tool("ask", {"intent": intent, **more})
                return result.content[0].text if result.is_error else result.structured_content

            (tool,) = (await client.list_tools()).tools
            assert tool.annotations.read_only_hint
            assert set(tool.input_schema["properties"]) == {"intent", "limit", "context"}
            assert set(tool.input_schema["properties"]) <= set(signature(Compiler.ask).parameters)
            assert "hits" in tool.output_schema["properties"]

            found = await ask("where is RetryPolicy defined?")
            assert (found["status"], found["root"]) == ("converged", str(repo))
            assert found["hits"][0]["text"] == "class RetryPolicy:"
            few = await ask("who calls cart_total", limit=1)
            assert len({hit["path"] for hit in few["hits"]}) == 1

            (repo / "shop/retry.py").write_text("\n\nclass RetryPolicy(Base):\n    pass\n")
            first = (await ask("where is RetryPolicy defined?"))["hits"][0]
            assert (first["line"], first["text"]) == (3, "class RetryPolicy(Base):")

            for intent in ("where is leaked_function", f"open {outside}", "open ../outside.py"):
                assert "leaked" not in str((await ask(intent))["hits"])

            (repo / ".claude").mkdir()
            rules = {"permissions": {"deny": ["Read(vault/**)"]}}
            (repo / ".claude/settings.json").write_text(json.dumps(rules))
            denied = await ask("where is settle_ledger defined?")
            assert denied["status"] == "stalled"
            assert "vault/ledger" not in str(denied)

            assert "the intent is empty" in await ask(" ")
            assert "limit" in await ask("cart", limit=0)

    asyncio.run(session())


def test_without_the_extra_it_says_how_to_get_it(run_qc, tmp_path):
    (tmp_path / "mcp.py").write_text("raise ImportError('absent')")
    done = run_qc("mcp", env={"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 2
    assert "query-compiler[mcp]" in done.stderr
