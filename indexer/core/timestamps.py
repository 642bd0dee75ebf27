"""The one form in which we write a moment: 2024-05-01T08:30:00Z."""

import time


def utc_timestamp(seconds: float | None = None) -> str:
    """Of so many seconds after the epoch, or of now."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
