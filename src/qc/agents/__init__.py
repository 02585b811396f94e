"""Holds all that qc knows about each coding agent: its folders, its logs and its settings.

A `client.Client` describes one agent. It is defined in that agent's own package, beside its log
reader and its table of tools, and listed in `registry.CLIENTS`. These are cheap to import.

Reading logs: a `record_reader.RecordReader` parses one agent's log, and reports its prompts,
replies and `calls.ToolCall`s to a `conversation.Conversation`. For the miner, that makes redacted
rows for the history. For the hook, a `follower.Follower` keeps only the latest work of a running
session. `envelopes` tells what a person typed from what the client added. A reader from another
package implements `protocol.LogReader`, and `extensions` adapts it.

Reading settings: `read_rules.ReadRules` says which files the user hides from the agent.
`hook_file.SettingsFile` adds and removes qc's hook. `installs` finds it again, and asks the agent's
`setup.Setup` whether it will run.
"""
