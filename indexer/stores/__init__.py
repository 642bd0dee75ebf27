"""Where documents are kept: in a folder (`embedded`), on a `server`, or in a `foreign` index.

- `factory.open_store` gives a `protocol.Store`, with its pages, log and shelf.
- `index_fields` lists the searchable fields, and `plan` turns a selection into clauses on them.
- `codec` encodes the stored parts of a document.
- `versions` describes an index's format, and `migration` rewrites an older one.
- `shelved` and `blocklist` read and write what the shelf holds.
"""
