"""What only a whole site shows, and no page alone: its template, links, groups and sections."""
