"""The published methods that the default is measured against."""
