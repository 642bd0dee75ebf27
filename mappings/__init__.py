"""Data only: the index mapping, and the names of the genres and topics."""
