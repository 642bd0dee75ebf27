"""All that talks to Elasticsearch or OpenSearch: connection, bulk, lease, scroll."""
