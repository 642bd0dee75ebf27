"""All that talks to Elasticsearch or OpenSearch. It knows nothing of pages or labels.

- `connection.Connection` sends requests, over `transport` to the nodes of an `address`.
- `bulk.BulkSender` writes in the background, and gives one outcome an action.
- `paging` reads all hits of a search, and `exact_json` keeps their numbers as written.
- `lease.hold_lease` admits one writer at a time.
- `refusals` turns a server's error into one line with its remedy.

Import these late: an embedded index must not wait for the transport to load.
"""
