"""The prompt hook, which an agent's client runs before it calls its model.

`handler.handle` is a function from an `events.Event` and a `Repository` to an `events.Reply`. It
uses `triage` to pass over prompts cheaply, `advice` to decide what to say and `wording` to say it.
`process` is the thin shell that owns the streams, the environment and the deadline. It files each
reply in the `journal`, and starts the `background` job that a reply asks for.
"""
