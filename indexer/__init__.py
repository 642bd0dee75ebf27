"""From crawl files to a labelled, searchable index."""
