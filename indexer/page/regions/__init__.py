"""A page's visible lines, and which of them are main text, side text and menus."""
