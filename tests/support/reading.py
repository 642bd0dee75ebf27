"""Reading inputs, with the records sorted by kind."""

from genrefacet.indexer.core.records import Failed, RawPage, Revisit, Skipped
from genrefacet.indexer.sources.inputs import read_paths
from genrefacet.indexer.sources.read_options import ReadOptions


class Reading:
    def __init__(self, *paths, **options):
        self.records = list(read_paths([str(path) for path in paths], ReadOptions(**options)))
        self.pages, self.revisits, self.skipped, self.failed = (
            [record for record in self.records if isinstance(record, kind)]
            for kind in (RawPage, Revisit, Skipped, Failed)
        )
        self.urls = [page.url for page in self.pages]
        self.reasons = [record.reason for record in self.skipped + self.failed]
