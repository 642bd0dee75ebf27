"""The HTTP API and the web page. `create_app` makes both for one index."""
