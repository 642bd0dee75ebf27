"""What is measured on a page's `Content`.

For users: `structure` (the documented features), `dates`, `language`, `keywords`, `excerpts` and
`signature`. For the classifiers alone: `signals` and `zones`.
"""
