"""From a query and its hits to results grouped or blended by genre."""
