"""What only a whole site shows, and no page alone: `sections` finds how it is divided."""
