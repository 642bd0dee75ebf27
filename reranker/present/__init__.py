"""`Results`, and the hits in them with their snippets, highlights and explanations."""
