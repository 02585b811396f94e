"""The prompt hook, which an agent's client runs before it calls its model.

`handler.handle` is a function from an `events.Event` and a `Repository` to an `events.Reply`. It
uses `triage` to pass over prompts cheaply, and sends a brief from `qc.briefs` that leaves out what
the session was `sent`. In answer mode, an answer goes to the person instead. `backoff` holds back
the kinds of brief that the `briefed` agents of a project seldom used.
`process` is the thin shell that owns the streams, the environment and the deadline. It files each
reply in the `journal`, and starts the `background` job that a reply asks for.
"""
