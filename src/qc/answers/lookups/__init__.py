"""Judges whether an intent is a lookup, and which file and lines answer it.

The `gate` gives the chance that it is one. `files` ranks the shortlist into `Candidate`s, `lines`
reads the likely ones as `Reading`s, and `confidence` judges the first, under the ceilings that
`objections` sets. A `LookupModel` holds their networks, which `python -m training.lookups` fits.
"""
