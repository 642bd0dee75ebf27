"""A reranking proxy in front of Elasticsearch or OpenSearch.

`Proxy` relays every request but the searches that `Endpoints` reranks. Their candidates come from
`retrieve.upstream`.
"""
