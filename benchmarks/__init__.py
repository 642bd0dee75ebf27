"""Measurements of quality and speed. Run one with `python -m benchmarks.NAME`."""
