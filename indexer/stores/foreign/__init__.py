"""An index that another application built, and in which we keep only labels.

- `enriched_index.EnrichedIndex` offers it to relabelling, as a store offers its own pages.
- `targets` refuses an index that an update would damage, and maps our fields.
- `documents` reads its documents, and `filter_dsl` selects them.
- `stamp` is what we add to a document, and `stamp_writer` writes that without a lost update.
"""

from ...elastic import exact_json as exact_json
