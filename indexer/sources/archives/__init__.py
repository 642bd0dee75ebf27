"""Web archives (WARC, ARC, HAR, MHTML) and containers of files (zip, tar)."""
