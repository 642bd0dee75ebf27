"""The store in a folder, on tantivy. `store.open_embedded_store` opens it.

- `folder` makes and recognises the folder, and knows which pages are in use.
- `schema` lays out a document, and `writer` writes it.
- `reader` gives snapshots, on which `searcher` and `facet_counts` run a `tantivy_query`.
- `log` and `shelf` are the files beside the pages.
"""
