"""Dividing a site into named sections.

`site_pages.latest_pages` keeps what is needed of each document, and `site_map.map_sites` divides
them by `default_method` or `paper_method`. `scores` and `html_report` judge and show the result.
"""
