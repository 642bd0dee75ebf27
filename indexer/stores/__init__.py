"""Where documents are kept: embedded, or on a server."""
