"""Candidates from a cluster that is not ours, found by a client's own search.

`WindowReader` sends that search with our counts and labels what lacks labels, and
`UpstreamRetriever` hands the window to the pipeline. `UpstreamSearcher` writes every request.
A list's window comes as `summaries` where the documents have them.
"""
