"""What a search asks for: `SearchOptions`, and `read_query` for its words and their intent."""
