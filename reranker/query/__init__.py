"""What a search asks for: its options, and the genre that its words name."""
