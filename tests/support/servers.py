"""Fixtures for the real servers."""
