"""What a file's name, or the path of a URL, says of its format."""

import re


def ending(name: str) -> str:
    """A name's extension in lower case, under that of any compression."""
    bare = re.sub(r"\.(?:gz|zst|bz2|xz)$", "", _without_query(name))
    return bare.rpartition(".")[2] if "." in bare else ""


def _without_query(name: str) -> str:
    """wget keeps style.css?ver=1.2 under that name, or with @ or %3F where ? is not allowed."""
    last = name.partition("?")[0].rpartition("/")[2].lower()
    return re.sub(r"(\.[a-z]\w{1,4})(?:@\w+=|@[\d.]+$|%3f).*", r"\1", last)
