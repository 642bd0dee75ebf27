"""A reranking proxy in front of Elasticsearch or OpenSearch."""
