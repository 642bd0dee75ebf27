"""Pure functions that order candidates: duplicates, the blend, groups."""
