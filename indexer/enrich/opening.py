"""Opening an index for relabelling."""

from contextlib import AbstractContextManager

from ..relabel.protocol import LabelledIndex
from ..stores.location import Location
from ..stores.opening import open_store


def open_labelled(location: Location) -> AbstractContextManager[LabelledIndex]:
    return open_store(location)
