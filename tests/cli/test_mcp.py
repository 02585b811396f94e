import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from qc.answers.repository import Repository
from qc.cli.mcp_server import tools
from tests.logs import ClaudeLog
from tests.mining import mine

QC = str(Path(sys.executable).with_name("qc"))
LOOKUP = "where is RetryPolicy defined?"


def deny(repo, rule):
    (repo / ".claude").mkdir()
    (repo / ".claude/settings.json").write_text(json.dumps({"permissions": {"deny": [rule]}}))


def ask(repo, intent, path=(), **flags):
    flags = {"code": False, "all": False, "no_tests": False} | flags
    return tools.ask(Repository(repo), intent, 10, "", path, **flags)


class Session:
    """Talks to `qc mcp` a line at a time. `root` is its answer to `roots/list`."""

    def __init__(self, process):
        self.process, self.root = process, None

    def send(self, line):
        print(line, file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        if reply.get("method") != "roots/list":
            return reply
        return self.send(json.dumps({"id": reply["id"], "result": {"roots": [{"uri": self.root}]}}))

    def request(self, method, **params):
        return self.send(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        )

    def ask(self, **arguments):
        result = self.request("tools/call", name="ask", arguments=arguments)["result"]
        return (
            result["content"][0]["text"] if result.get("isError") else result["structuredContent"]
        )


@pytest.fixture
def session(unindexed):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([QC, "mcp"], cwd=unindexed, text=True, **pipes) as process:
        yield Session(process)
    assert process.returncode == 0


def test_the_sdk_s_client_over_a_pipe(unindexed, tmp_path):
    mcp = pytest.importorskip("mcp")
    repo, outside = unindexed, tmp_path / "outside.py"
    outside.write_text("def leaked_function():\n    pass\n")
    (repo / "link.py").symlink_to(outside)
    mine(ClaudeLog(repo).prompt("mend the ledger").edit("shop/cart.py"))
    environment = os.environ | {"CLAUDE_PROJECT_DIR": str(repo)}
    server = mcp.StdioServerParameters(command=QC, args=["mcp"], env=environment, cwd=tmp_path)

    async def session():
        async with mcp.Client(server) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return result.structured_content or result.content[0].text

            listed = (await client.list_tools()).tools
            assert [tool.name for tool in listed] == ["ask", "brief", "search_history"]
            assert all(tool.annotations.read_only_hint for tool in listed)
            assert "`brief`" in client.instructions

            found = await call("ask", intent=LOOKUP, code=True)
            assert (found["status"], found["root"]) == ("converged", str(repo))
            assert found["hits"][0]["column"] == len("class R")
            assert found["hits"][0]["code"].rstrip() == "class RetryPolicy:\n    tries = 3"
            assert "tries = 3" in await call("brief", prompt=LOOKUP)
            (mention,) = (await call("search_history", words="ledger"))["mentions"]
            assert (mention["prompt"], mention["files"]) == ("mend the ledger", ["shop/cart.py"])

            (repo / "shop/retry.py").write_text("\n\nclass RetryPolicy(Base):\n    pass\n")
            first = (await call("ask", intent=LOOKUP))["hits"][0]
            assert (first["line"], first["text"]) == (3, "class RetryPolicy(Base):")

            for intent in ("where is leaked_function", f"open {outside}", "open ../outside.py"):
                assert "leaked" not in str((await call("ask", intent=intent))["hits"])

            deny(repo, "Read(vault/**)")
            denied = await call("ask", intent="where is settle_ledger defined?")
            assert denied["status"] == "stalled"
            assert "vault/" not in f"{denied} {await call('brief', prompt='show settle_ledger')}"

    asyncio.run(session())


def test_bad_arguments_and_messages_are_refused_by_name(session):
    assert "no 'query'; it takes intent, limit" in session.ask(intent="x", query="x")
    assert "needs intent" in session.ask()
    assert "the intent is empty" in session.ask(intent=" ")
    assert "limit must be from 1 to 50" in session.ask(intent="x", limit=0)
    assert "limit must be of type integer" in session.ask(intent="x", limit=True)
    assert "each path must be" in session.ask(intent="x", path=[1])
    assert session.ask(intent=LOOKUP, limit="1", path="shop", context=None)["status"] == "converged"
    assert session.send("{oops")["error"]["code"] == -32700
    assert session.send("[]")["error"]["code"] == -32600
    assert session.request("server/discover")["error"]["code"] == -32601
    assert "ask, brief" in session.request("tools/call", name="rm")["error"]["message"]
    assert session.request("ping")["result"] == {}


def message(method, params=None, **fields):
    return {"jsonrpc": "2.0", "method": method, "params": params or {}} | fields


def test_an_id_is_never_null(session):
    for line in ("{oops", "7", *(json.dumps(message("ping", id=it)) for it in (None, True, []))):
        assert session.send(line).keys() == {"jsonrpc", "error"}
    assert session.send(json.dumps(message("ping", id=0)))["id"] == 0
    assert session.send('{"id": "a"}')["error"]["code"] == -32600


def test_only_the_revision_that_has_batches_takes_them(session):
    ask = message("tools/call", {"name": "ask", "arguments": {"intent": LOOKUP}}, id="a")
    batch = json.dumps([ask, message("notifications/initialized"), message("ping", id=2), 7])
    session.request("initialize", protocolVersion="2025-06-18")
    assert session.send(batch)["error"]["code"] == -32600
    session.request("initialize", protocolVersion="2025-03-26")
    print(
        json.dumps([message("notifications/initialized")]),
        batch,
        sep="\n",
        file=session.process.stdin,
        flush=True,
    )
    replies = {it.get("id"): it for it in json.loads(session.process.stdout.readline())}
    assert (replies.keys(), replies[2]["result"]) == ({"a", 2, None}, {})
    assert replies["a"]["result"]["structuredContent"]["status"] == "converged"
    assert session.send("[]")["error"]["code"] == -32600


def test_a_cancelled_call_gets_no_reply(session):
    session.request("initialize", capabilities={"roots": {}})
    search = {"name": "search_history", "arguments": {"words": "x"}}
    # Each call is held up while it waits for the client's roots, which never come.
    lines = [message("tools/call", search, id=number) for number in (5, 6)]
    lines += [message("notifications/cancelled", {"requestId": it}) for it in (5, "6", 99, [])]
    output, _ = session.process.communicate("\n".join(map(json.dumps, lines)))
    assert [it["id"] for it in map(json.loads, output.splitlines()) if "method" not in it] == [6]


def test_it_goes_to_the_agents_worktree_and_to_no_other_folder(session, unindexed, tmp_path):
    (unindexed / ".git/worktrees/w").mkdir(parents=True)
    (unindexed / ".git/worktrees/w/commondir").write_text("../..\n")
    (worktree := tmp_path.resolve() / "a tree").mkdir()
    (worktree / ".git").write_text(f"gitdir: {unindexed}/.git/worktrees/w\n")
    (worktree / "retry.py").write_text("class RetryPolicy:\n    pass\n")
    session.request("initialize", capabilities={"roots": {}})
    for root, searched in ((worktree, worktree), (Path.home(), unindexed)):
        session.root = root.as_uri()
        assert session.ask(intent=LOOKUP)["root"] == str(searched)
    assert session.ask(intent=LOOKUP, worktree=str(worktree))["hits"][0]["path"] == "retry.py"
    assert "is not a worktree of" in session.ask(intent=LOOKUP, worktree=str(Path.home()))


def test_nothing_heavy_is_imported_before_the_tools_are_listed():
    code = "import sys, qc.cli.mcp; print({'qc.answers', 'mcp', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_secrets_are_masked_in_lines_and_in_code(unindexed):
    (hit, *_) = ask(unindexed, "where is STRIPE_API_KEY defined?", code=True)["hits"]
    assert hit["text"].startswith("STRIPE_API_KEY = ")
    assert "a1B2c3" not in hit["text"] + hit["code"]


def test_options_narrow_an_ask_and_what_is_cut_is_said(unindexed, monkeypatch):
    assert {it["path"] for it in ask(unindexed, "who uses cart_total", ["tests"])["hits"]} == {
        "tests/test_cart.py"
    }
    assert "tests/" not in str(ask(unindexed, "who uses cart_total", no_tests=True)["hits"])
    monkeypatch.setattr(tools, "MAX_CODE_CHARACTERS", 20)
    found = ask(unindexed, LOOKUP, code=True)
    assert (found["hits"][0]["code"], found["cut"]) == (
        "class RetryPolicy:",
        "code past 20 characters",
    )


def test_the_history_names_no_denied_file_and_no_other_project(unindexed):
    log = ClaudeLog(unindexed).prompt("settle up").read("vault/ledger.py").read("shop/cart.py")
    mine(log.prompt("look").bash("cat vault/ledger.py"), ClaudeLog(session="x").prompt("settle it"))
    deny(unindexed, "Read(vault/**)")
    (mention,) = tools.search_history(Repository(unindexed), "settle", 10)["mentions"]
    assert mention["files"] == ["shop/cart.py"]
    assert tools.search_history(Repository(unindexed), "ledger", 10) == {"mentions": []}
