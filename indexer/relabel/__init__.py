"""Corrections and rules that outlast every crawl, and models that learn from them.

`proposals` drafts a change, and `transactions` previews and logs it. `ledger` replays the log into
`overrides`, which `labelled_writer` keeps in force. `review` finds the pages worth a look, and
`retraining` adapts a model to the corrections.
"""
