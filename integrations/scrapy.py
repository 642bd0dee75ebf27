"""A Scrapy item pipeline that indexes what a spider finds."""

import logging
import os
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.threads import deferToThread

from ..api import GenrefacetError, Index
from ..indexer.core.location import DEFAULT_INDEX

__all__ = ["IndexPipeline"]

_CREDENTIALS = ("user", "password", "api_key", "ca_cert", "cloud_id")
_log = logging.getLogger(__name__)


class IndexPipeline:
    """Adds items to the index in batches, and passes them on unchanged.

    Example:
        ITEM_PIPELINES = {"genrefacet.integrations.scrapy.IndexPipeline": 800}
        GENREFACET_INDEX = "./genrefacet-index"
    """

    def __init__(self, crawler: Crawler) -> None:
        def setting(name: str) -> Any:
            key = f"GENREFACET_{name.upper()}"
            return crawler.settings.get(key, os.environ.get(key))

        self._crawler = crawler
        self._fields = crawler.settings.getdict("GENREFACET_FIELDS")
        self._batch_size = max(crawler.settings.getint("GENREFACET_BATCH_SIZE", 200), 1)
        self._waiting: list[dict[str, Any]] = []
        credentials = {name: setting(name) for name in _CREDENTIALS}
        self._index = Index(setting("index") or DEFAULT_INDEX, create=True, **credentials)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        self._waiting.append(ItemAdapter(item).asdict())
        if len(self._waiting) % self._batch_size == 0:  # after a failure, a batch later
            try:
                await self._flush()
            except GenrefacetError as error:  # raising would keep the item from later pipelines
                _log.error("%d items wait to be indexed: %s", len(self._waiting), error)
        return item

    async def close_spider(self) -> None:
        with self._index:
            try:
                await self._flush()
            except GenrefacetError:
                _log.error("%d items were not indexed.", len(self._waiting))
                raise

    async def _flush(self) -> None:
        """In a thread, so that downloads go on meanwhile."""
        batch, self._waiting = self._waiting, []
        adding = deferToThread(self._index.add, batch, fields=self._fields)
        try:
            summary: Any = await maybe_deferred_to_future(adding)
        except Exception:
            self._waiting += batch  # the index may be back for the next try
            raise
        for record in summary.pop("left_out"):
            level = logging.WARNING if record["outcome"] == "failed" else logging.INFO
            _log.log(level, "Not indexed: %s: %s", record["url"] or "an item", record["reason"])
        for outcome, count in summary.items() if self._crawler.stats else ():
            self._crawler.stats.inc_value(f"genrefacet/{outcome}", count)
