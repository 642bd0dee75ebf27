"""The bytes of each media type to a tree and its metadata."""
