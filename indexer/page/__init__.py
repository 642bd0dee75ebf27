"""From bytes of a media type to a `Page`: call `parse_page` or `parse_pages` of `parser`.

`extractors` reads each format into lines and metadata, `regions` tells main text from menus, and
`features` measures the result.
"""
