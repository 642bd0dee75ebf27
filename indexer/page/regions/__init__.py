"""A page's visible lines, and which of them are main text, side text and menus.

`layout.lay_out` makes the lines, `lines.measure_lines` measures them, and `main_text.find_regions`
sorts them with the network of `line_model`.
"""
