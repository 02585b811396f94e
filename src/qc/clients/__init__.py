"""Holds all that qc knows about each coding agent: its folders, its logs and its settings.

A `client.Client` is one agent's record. It is defined in that agent's own folder, beside its reader
and its table of tools, and listed in `registry.CLIENTS`. Records are cheap to import.

A `reading.Reader` parses one agent's log, and reports prompts, replies and `calls.ToolCall`s to a
`conversation.Conversation`. The miner's conversation makes redacted rows for the history. That of a
`follower.Follower` keeps only what the hook needs of a running session, a `live_log.Session`.

`envelopes` tells a person's words from a client's, `hook_file.SettingsFile` installs the hook, and
`read_rules.ReadRules` says which files the user hides from the agent.
"""
