"""Whole jobs, callable without the command line: index, enrich and delete."""
