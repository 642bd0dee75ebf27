"""Readers of crawl files."""
