"""What the last `index` command did, kept with the index for the console and `stats`."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import orjson

from ..core.records import Failed, Skipped
from ..core.tally import Tally
from ..core.timestamps import utc_timestamp
from ..stores.protocol import Shelf

_NAME = "last-run.json"
_LISTED = 20
_LONGEST = 500


def save_last_run(
    shelf: Shelf, paths: Sequence[str], tally: Tally, examples: Sequence[Skipped | Failed]
) -> None:
    """`examples` are some of the records that it left out."""
    run = {
        "finished": utc_timestamp(),
        "inputs": [_storable(PurePath(path).name or path) for path in paths[:_LISTED]],
        **tally.to_json(),
        "removed": tally.removed,
        "skip_reasons": {_storable(why): n for why, n in tally.skip_reasons.most_common(_LISTED)},
        "left_out": [
            {
                "outcome": "failed" if isinstance(one, Failed) else "skipped",
                "url": _storable(one.url or one.origin.file),
                "reason": _storable(one.reason),
            }
            for one in examples
        ],
    }
    shelf.save(_NAME, orjson.dumps(run))


def last_run(shelf: Shelf) -> dict[str, Any] | None:
    return orjson.loads(shelf.load(_NAME) or b"null")


def _storable(text: str) -> str:
    return text[:_LONGEST].encode(errors="replace").decode()
