"""The default method: a page's features, the ensemble over them, and its training."""
