"""From a query to results grouped or blended by genre.

`pipeline` is the one path, through `query`, `retrieve`, `rank` and `present`. `server`, `proxy` and
`commands` put it before users.
"""
