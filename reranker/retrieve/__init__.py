"""A `Retriever` gives a query's candidates: from our store, given hits or an upstream cluster.

`batches` asks any of them for as many more as a page needs.
"""
