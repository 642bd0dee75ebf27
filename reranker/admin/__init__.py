"""What an admin does about searches: tuning them, seeing what visitors ask, and judging them."""
