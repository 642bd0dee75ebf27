"""Pure functions that order candidates under a `Policy`: duplicates, the blend and groups."""
