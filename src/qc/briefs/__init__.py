"""Makes briefs: the output of the look that a model would take first, to send with its prompt.

A `compose.Composer` asks the first-look model, and joins `git`'s views and code into a `Brief`.
For code, `files` ranks the files for an `Occasion` (a prompt with its session), and `decision`
says whether to speak. `code` then runs the `search`. `sources` cuts each file into passages,
`signals` weighs them by the prompt's `terms`, and `Needs` holds those in play. A `Draft` takes the
`moves` that pay for their characters, and `following` opens more from each result. `layout` words
the draft, with what `mentions` knows to be complete, and `safety` escapes it.
"""
