"""The store in a folder, on tantivy."""
