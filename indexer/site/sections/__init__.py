"""The sections of one site."""
