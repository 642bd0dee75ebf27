"""Text as pages, queries and models share it.

`decoding` turns bytes into text, and `analyzer.Analyzer` turns text into words. `query_syntax`,
`filters` and `queries` turn what people type into a selection of documents.
"""
