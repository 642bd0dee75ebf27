"""What the readers of zip and tar archives yield."""

from dataclasses import dataclass

from ...text.decoding import decode_html
from ..streams.stream import Damage, Stream


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    content: Stream  # good until the next member is asked for


@dataclass(frozen=True, slots=True)
class Gap:
    offset: int
    damage: Damage


def member_name(stored: bytes) -> str:
    """Archives name no encoding, and a name is too short to guess from, so GBK has the benefit."""
    name = "/".join(decode_html(part, "charset=gbk") for part in stored.split(b"/"))
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))
