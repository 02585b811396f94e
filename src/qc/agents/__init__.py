"""Holds all that qc knows about each coding agent: its folders, its logs and its settings.

A `client.Client` is one agent's record. It is defined in that agent's own folder, beside its reader
and its table of tools, and listed in `registry.CLIENTS`. Records are cheap to import.

A `record_reader.RecordReader` parses one agent's log. With that agent's `toolbox.Toolbox` it makes
`calls.ToolCall`s, and reports them, with prompts and replies, to a `conversation.Conversation`. The
miner's conversation makes redacted rows for the history. That of a `follower.Follower` keeps only
what the hook needs of a running session, a `live_log.Session`. Another package's reader follows
`protocol.LogReader`, and `extensions` adapts it.

`envelopes` tells a person's words from a client's, and `read_rules.ReadRules` says which files the
user hides from the agent. `hook_file.SettingsFile` installs the hook, and `installs` finds it
again, asking the agent's `setup.Setup` whether it will run.
"""
