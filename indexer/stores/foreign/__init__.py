"""An index that another application built, and in which we keep only labels.

- `enriched_index.EnrichedIndex` offers it to relabelling, as a store offers its own pages.
- `targets` refuses an index that an update would damage, and maps our fields.
- `documents` reads its documents, and `filter_dsl` selects them.
- `enrichment` is what we add to a document, and `enrichment_writer` writes it with no lost update.
"""
