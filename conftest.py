"""Keeps every test and benchmark away from the real home and the real agents' folders."""

import os

import pytest

pytest_plugins = ["tests.hooking"]

THROW_AWAY = (
    "HOME",
    "QC_HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "QC_CLAUDE_POLICY_DIR",
)
UNSET = (
    "XDG_DATA_HOME",
    "XDG_CONFIG_HOME",
    "QC_DISABLE",
    "CLAUDE_PROJECT_DIR",
    "COPILOT_HOME",
    "PI_CODING_AGENT_DIR",
    "PI_CODING_AGENT_SESSION_DIR",
    "OPENCODE_DB",
    "CLAUDE_PID",
    "CLAUDE_CODE_PLUGIN_CACHE_DIR",
    "CLAUDE_CODE_PLUGIN_SEED_DIR",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "QC_PLUGIN",
)


def point_homes_at(folder, patch):
    for name in THROW_AWAY:
        (folder / name.lower()).mkdir()
        patch.setenv(name, str(folder / name.lower()))
    patch.setenv("QC_SERVER", "0")
    patch.setenv("_QC_HOOK_SECONDS", "100")  # So that no test races with the hook's deadline.
    for name in (*UNSET, *(name for name in os.environ if name.startswith("GIT_"))):
        patch.delenv(name, raising=False)


@pytest.fixture(autouse=True, scope="session")
def throw_away_session_homes(tmp_path_factory):
    """Covers fixtures of wider scope, which run before those of a single test."""
    with pytest.MonkeyPatch.context() as patch:
        point_homes_at(tmp_path_factory.mktemp("session-homes"), patch)
        yield


@pytest.fixture(autouse=True)
def throw_away_homes(tmp_path_factory, monkeypatch):
    point_homes_at(tmp_path_factory.mktemp("homes"), monkeypatch)
