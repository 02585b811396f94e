"""The release's MCP tool, through the SDK's client over standard input and output."""

import asyncio

import pytest

from tests.release.sandbox import ANSWER_FILE, LOOKUP, QC
from tests.release.shapes import faults

mcp = pytest.importorskip("mcp")

INPUTS = {
    "intent": {"type": "string"},
    "limit": {"type": "integer", "default": 10},
    "context": {"type": "string", "default": ""},
}
OUTPUT = {
    "status": "string",
    "reason": "string",
    "confidence": "number",
    "root": "string",
    "hits": [{"path": "string", "line": "integer|null", "text": "string", "probability": "number"}],
    "total": "integer",
}
CALLS = {
    "plain": {"intent": LOOKUP},
    "fewest": {"intent": LOOKUP, "limit": 1, "context": "It retries."},
    "most": {"intent": LOOKUP, "limit": 50},
    "empty": {"intent": " "},
}


@pytest.fixture(scope="module")
def served(new_sandbox):
    """Maps each way of naming the project to the tool and its results, and gives the project."""
    box = new_sandbox()
    repo, elsewhere = str(box.repo), str(box.homes["HOME"])

    async def serve(args, cwd, **variables):
        env = box.env | variables
        server = mcp.StdioServerParameters(command=QC, args=["mcp", *args], env=env, cwd=cwd)
        async with mcp.Client(server) as client:
            (tool,) = (tool for tool in (await client.list_tools()).tools if tool.name == "ask")
            return tool, {name: await client.call_tool("ask", it) for name, it in CALLS.items()}

    async def serve_all():
        return await asyncio.gather(
            serve(["--repo", repo], elsewhere, CLAUDE_PROJECT_DIR=elsewhere),
            serve([], elsewhere, CLAUDE_PROJECT_DIR=repo),
            serve([], repo),
        )

    return dict(zip(("flag", "variable", "folder"), asyncio.run(serve_all()), strict=True)), repo


@pytest.fixture
def tool(served):
    return served[0]["flag"][0]


@pytest.fixture
def results(served):
    return served[0]["flag"][1]


def test_the_tool_only_reads(tool):
    assert tool.annotations.read_only_hint


def test_input_fields(tool):
    assert tool.input_schema["required"] == ["intent"]
    for name, schema in INPUTS.items():
        assert tool.input_schema["properties"][name].items() >= schema.items()


@pytest.mark.parametrize("call", ["plain", "fewest", "most"])
def test_output_fields(tool, results, call):
    found = results[call].structured_content
    assert set(OUTPUT) <= set(tool.output_schema["properties"])
    assert faults(OUTPUT, found) == []
    assert (found["status"], found["hits"][0]["path"]) == ("converged", ANSWER_FILE)


def test_bad_input_is_a_tool_error(results):
    assert results["empty"].is_error


@pytest.mark.parametrize("way", ["flag", "variable", "folder"])
def test_the_project_is_the_flag_s_else_the_variable_s_else_the_folder(served, way):
    servers, repo = served
    _, results = servers[way]
    assert results["plain"].structured_content["root"] == repo
