"""Candidates from our store, or from another engine's hits."""
