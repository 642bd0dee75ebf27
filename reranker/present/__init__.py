"""Results, with their snippets, highlights and explanations."""
