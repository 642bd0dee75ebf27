"""Adapters from `genrefacet.api` to other libraries. Each needs that library installed."""
