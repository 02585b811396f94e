"""Sets each client up in a workspace: with a made-up key, no telemetry, and the scripted model."""

import json
import platform
import subprocess
from contextlib import contextmanager

from e2e.model import SUBAGENT_MARK, Use
from e2e.workspace import write
from tests.terminals import Tmux

KEY = "made-up"
ARCH = "arm64" if platform.machine() == "aarch64" else "x64"
ERRAND = f"Where is mooring_fee defined? {SUBAGENT_MARK}"


class Agent:
    """Runs a client. A subclass's methods return the `Use` of its tool for that purpose."""

    name, program = "", ()
    before_prompt = ()

    def __init__(self, workspace):
        self.workspace, self.home, self.url = workspace, workspace.home, workspace.model.url
        *runner, path = self.program
        workspace.put_on_path(self.name, *runner, workspace.tools / "node_modules" / path)
        workspace.env |= self.configure()

    def run(self, *words):
        return self.workspace.run(self.workspace.bin / self.name, *words)

    def prompt(self, text, script=(), errand=(), flags=()):
        """Sends a prompt without a terminal. Returns the text of each request that followed."""
        self.workspace.model.play(script, errand)
        self.output = self.run(*self.before_prompt, text, *flags)
        return self.workspace.model.requests

    def trust_hooks(self):
        pass

    def install(self):
        """Runs `qc install`, and returns the command that it prints for the MCP server."""
        self.workspace.qc("index")
        printed = self.workspace.qc("install", self.name, "--yes")
        self.trust_hooks()
        return printed.splitlines()[-1]


class Claude(Agent):
    name, program = "claude", (f"@anthropic-ai/claude-code-linux-{ARCH}/claude",)
    before_prompt = ("--allowedTools", "Bash,EnterWorktree,mcp__qc,mcp__plugin_qc_qc", "-p")

    def configure(self):
        return {
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "CLAUDE_CODE_TMPDIR": self.workspace.env["TMPDIR"],
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    @contextmanager
    def in_terminal(self):
        """Starts it in tmux, as for someone who has been through its first dialogs."""
        workspace = self.workspace
        answered = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY]},
            "projects": {str(workspace.project): {"hasTrustDialogAccepted": True}},
        }
        write(self.home / ".claude.json", answered)
        with Tmux(workspace.bin / self.name, cwd=workspace.project, env=workspace.env) as terminal:
            terminal.wait_for("❯")
            yield terminal

    def shell(self, command):
        return Use("Bash", {"command": command})

    def read(self, path):
        return Use("Read", {"file_path": str(self.workspace.project / path)})

    def delegate(self):
        given = {"subagent_type": "Explore", "description": "Look", "prompt": ERRAND}
        return Use("Agent", given | {"run_in_background": False})

    def mcp(self, tool, server="qc", **given):
        return Use(f"mcp__{server}__{tool}", given)

    def add_plugin(self, marketplace):
        self.run("plugin", "marketplace", "add", marketplace)
        self.run("plugin", "install", "qc@query-compiler")


class Codex(Agent):
    name, program = "codex", ("node", "@openai/codex/bin/codex.js")
    before_prompt = ("exec", "--sandbox", "danger-full-access")  # Its sandbox would be nested.

    def configure(self):
        off = "apps remote_plugin daemon_auto_start daemon_updates in_app_updates"
        self.config = write(
            self.home / ".codex/config.toml",
            f"""model_provider = "scripted"
            check_for_update_on_startup = false
            web_search = "disabled"
            cli_auth_credentials_store = "file"
            analytics.enabled = false
            feedback.enabled = false
            otel = {{exporter = "none", trace_exporter = "none", metrics_exporter = "none"}}
            [model_providers.scripted]
            name = "scripted"
            base_url = "{self.url}/v1"
            env_key = "SCRIPTED_KEY"
            [features]
            api_key_model_discovery = false
            """
            + "".join(f"{feature} = false\n" for feature in off.split()),
        )
        return {"SCRIPTED_KEY": KEY}

    @contextmanager
    def in_terminal(self):
        """Starts it in tmux, in a project that it trusts."""
        workspace = self.workspace
        with self.config.open("a") as config:
            config.write(f'\n[projects."{workspace.project}"]\ntrust_level = "trusted"\n')
        with Tmux(workspace.bin / self.name, cwd=workspace.project, env=workspace.env) as terminal:
            terminal.wait_for("Ask Codex", f"default · {workspace.project}")
            yield terminal

    def _script(self, tool, given):
        return Use("exec", f"text(await tools.{tool}({json.dumps(given)}))")

    def shell(self, command):
        return self._script("exec_command", {"cmd": command})

    def read(self, path):
        """Reads by a command that only the log's report of it shows."""
        return Use("exec", f"await tools.exec_command({{cmd: 'cat ' + {json.dumps(path)}}})")

    def mcp(self, tool, server="qc", **given):
        return self._script(f"mcp__qc__{tool}", given)

    def add_plugin(self, marketplace):
        self.run("plugin", "marketplace", "add", marketplace)
        self.run("plugin", "add", "qc@query-compiler")

    def hooks(self):
        """Asks Codex's app server for its hooks, as its review dialog does."""
        workspace, pipes = self.workspace, dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        asks = {
            "initialize": {"clientInfo": {"name": "tests", "version": "1"}},
            "hooks/list": {"cwds": [str(workspace.project)]},
        }
        command = [workspace.bin / self.name, "app-server"]
        with subprocess.Popen(command, env=workspace.env, text=True, **pipes) as server:
            for method, params in asks.items():
                request = {"id": method, "method": method, "params": params}
                print(json.dumps(request), file=server.stdin, flush=True)
                reply = next(it for it in map(json.loads, server.stdout) if it.get("id") == method)
            server.stdin.close()
            server.stdout.read()
        return reply["result"]["data"][0]["hooks"]

    def trust_hooks(self):
        untrusted = [hook for hook in self.hooks() if hook["trustStatus"] == "untrusted"]
        with self.config.open("a") as config:
            for hook in untrusted:
                entry, _, content = hook["currentHash"].partition("/")
                config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{entry}"\n')
                config.write(f'trusted_content_hash = "{content}"\n' if content else "")


class Gemini(Agent):
    name, program = "gemini", ("node", "@google/gemini-cli/bundle/gemini.js")
    before_prompt = ("--yolo", "--model", "gemini-2.5-pro", "--prompt")

    def configure(self):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "telemetry": {"enabled": False},
            "tools": {"useRipgrep": False},
        }
        write(self.home / ".gemini/settings.json", f"// A comment.\n{json.dumps(settings)}")
        return {
            "GEMINI_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def shell(self, command):
        return Use("run_shell_command", {"command": command})

    def read(self, path):
        return Use("read_file", {"file_path": path})

    def mcp(self, tool, **given):
        return Use(f"mcp_qc_{tool}", given)


class Copilot(Agent):
    name, program = "copilot", (f"@github/copilot-linux-{ARCH}/copilot",)
    before_prompt = ("--allow-all-tools", "-p")

    def configure(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": self.url,
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }

    def shell(self, command):
        return Use("bash", {"command": command, "description": "Run it"})

    def read(self, path):
        return Use("view", {"path": str(self.workspace.project / path)})

    def delegate(self):
        given = {"agent_type": "explore", "name": "scout", "description": "Look"}
        return Use("task", given | {"prompt": ERRAND})


class Pi(Agent):
    name, program = "pi", ("node", "@earendil-works/pi-coding-agent/dist/bundle/cli.js")
    before_prompt = ("--provider", "scripted", "--model", "m", "-p")

    def configure(self):
        provider = {"baseUrl": self.url, "api": "anthropic-messages", "apiKey": KEY}
        providers = {"scripted": provider | {"models": [{"id": "m"}]}}
        write(self.home / ".pi/agent/models.json", {"providers": providers})
        return {"PI_OFFLINE": "1", "PI_TELEMETRY": "0", "PI_SKIP_VERSION_CHECK": "1"}

    def shell(self, command):
        return Use("bash", {"command": command})

    def read(self, path):
        return Use("read", {"path": path})


class OpenCode(Agent):
    name, program = "opencode", (f"opencode-linux-{ARCH}/bin/opencode",)
    before_prompt = ("run",)

    def configure(self):
        provider = {"anthropic": {"options": {"baseURL": f"{self.url}/v1", "apiKey": KEY}}}
        settings = {"model": "anthropic/claude-sonnet-4-5", "provider": provider}
        write(self.home / ".config/opencode/opencode.json", settings | {"share": "disabled"})
        off = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "CLAUDE_CODE")
        return {f"OPENCODE_DISABLE_{feature}": "1" for feature in off}

    def shell(self, command):
        return Use("bash", {"command": command})

    def read(self, path):
        return Use("read", {"filePath": str(self.workspace.project / path)})

    def delegate(self):
        return Use("task", {"subagent_type": "explore", "description": "Look", "prompt": ERRAND})


class OpenCode2(OpenCode):
    program = (f"@opencode/cli-linux-{ARCH}/bin/opencode",)
    before_prompt = ("run", "--standalone")

    def shell(self, command):
        return Use("shell", {"command": command})

    def read(self, path):
        return Use("read", {"path": path})

    def delegate(self):
        return Use("subagent", {"agent": "explore", "description": "Look", "prompt": ERRAND})
