"""Corrections, rules, their history and the review queue."""
