"""One analysis for pages, queries and models."""
