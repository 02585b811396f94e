"""Serves qc's read-only tools over the Model Context Protocol, for one project.

`catalogue` declares each `Tool` and checks its arguments, and `tools` carries them out on a
`Repository`. `server.Server` answers a client's requests and picks the checkout, over a
`wire.Connection`.

A client sends its first request to the model without the tools of a server that is slow to start.
So the protocol's few messages are answered here, without the MCP SDK, whose import takes over a
second, and nothing heavy is imported until the tools have been listed.
"""
