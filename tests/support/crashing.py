"""Work that goes wrong on purpose, importable by worker processes."""

import os
import signal
import time

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.runs.document_builder import DocumentBuilder


def shout(words):
    for word in words:
        if word == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        elif word == "hang":
            time.sleep(60)
        elif word == "refuse":
            raise InputError("refused")
        elif word == "swell":
            raise MemoryError
        elif word == "chatter":
            print("noise on standard output", flush=True)  # noqa: T201
    return [word.upper() for word in words]


class DiesOnPoison(DocumentBuilder):
    def __call__(self, raws):
        shout(["die" for raw in raws if "poison" in raw.url])
        return super().__call__(raws)
