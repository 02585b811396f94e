"""Front ends for coding agents: the prompt hook, the MCP server and their installer."""
