"""Labelled pages, training a facet with any method, and scoring the result."""
