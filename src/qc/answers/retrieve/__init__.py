"""Finds and measures an intent's candidate files in an index, for lookups and leads alike.

`query.plan_query` fits the intent's terms to one index, giving a `Query`. `evidence.shortlist`
picks files for it by a coarse score, and `describe` measures them in an `Evidence` table, which a
fitted ranker reads. `named` and `described` find files by their paths, `phrases` finds runs of
words in a file's text, and `contrast` explains a ranking.
"""
