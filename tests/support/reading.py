"""Reading inputs, with the records sorted by kind."""

from genrefacet.indexer.core.records import Failed, RawPage, Revisit, Skipped
from genrefacet.indexer.sources.options import ReadOptions
from genrefacet.indexer.sources.reading import read_paths


class Reading:
    def __init__(self, *paths, **options):
        self.records = list(read_paths([str(path) for path in paths], ReadOptions(**options)))
        self.pages, self.revisits, self.skipped, self.failed = (
            [record for record in self.records if isinstance(record, kind)]
            for kind in (RawPage, Revisit, Skipped, Failed)
        )
        self.urls = [page.url for page in self.pages]
        self.reasons = [record.reason for record in self.skipped + self.failed]
