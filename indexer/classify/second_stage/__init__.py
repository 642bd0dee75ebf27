"""Revising the shipped models' labels by what the rest of a page's site shows."""
