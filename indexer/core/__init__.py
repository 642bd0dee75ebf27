"""What all stages share: the values that pass between them, errors, limits and URLs.

A source yields `records`, the parser makes a `page`, and with its `labels` that is a `document`.
A `selection` says which documents match, and a `tally` what became of a run's records.
"""
