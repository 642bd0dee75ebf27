"""What only a whole site shows."""
