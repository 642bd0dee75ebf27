"""The files of a tar archive. `tarfile` ends in silence at a damaged header; this goes on."""

import re
import tarfile
from collections.abc import Iterator

from ..streams.stream import Damage, Stream
from .members import Gap, Member, member_name

_BLOCK = 512
_MAGIC = re.compile(rb"(?s).{257}ustar(?:\x0000|  \0)")
_PAX_FIELD = re.compile(rb"(?:^|\n)\d+ (path|size)=([^\n]*)")
_MOST_NAME_BYTES = 64 * 1024
_FILES = (tarfile.REGTYPE, tarfile.AREGTYPE, tarfile.CONTTYPE)


def is_tar(head: bytes) -> bool:
    return b"\0" in head[:_BLOCK] and _header(head[:_BLOCK]) is not None


def tar_members(stream: Stream) -> Iterator[Member | Gap]:
    said: dict[bytes, bytes] = {}  # by the long-name header before a file
    in_gap = False
    while (block := stream.peek(_BLOCK)) or stream.damage:
        position = stream.position
        if block and not block.strip(b"\0"):
            stream.skip(len(block))
        elif header := _header(block):
            stream.skip(_BLOCK)
            stated = said.get(b"size", b"")
            size = int(stated) if stated.isdigit() and len(stated) < 19 else header.size
            content = Stream(stream.part(size))
            if header.type in _FILES:
                name = said.get(b"path") or header.name.encode("latin-1")
                yield Member(member_name(name), content)
            said = _extension(header, content)
            if damage := content.drain():
                yield Gap(position, damage)
            in_gap = stream.position < position + _BLOCK + size
            stream.skip(0 if in_gap else -size % _BLOCK)
        else:
            stream.skip(1)
            stream.skip_to(_MAGIC, _BLOCK)
            damage = stream.resume() or Damage("damaged or cut short: no tar header here")
            if not in_gap:
                yield Gap(position, damage)
            said, in_gap = {}, True


def _header(block: bytes) -> tarfile.TarInfo | None:
    try:
        header = tarfile.TarInfo.frombuf(block, "latin-1", "strict")
    except (tarfile.TarError, ValueError):
        return None
    return header if header.size >= 0 else None


def _extension(header: tarfile.TarInfo, content: Stream) -> dict[bytes, bytes]:
    if header.type == tarfile.GNUTYPE_LONGNAME:
        return {b"path": content.read(_MOST_NAME_BYTES).rstrip(b"\0")}
    if header.type == tarfile.XHDTYPE:
        return dict(_PAX_FIELD.findall(content.read(_MOST_NAME_BYTES)))
    return {}
