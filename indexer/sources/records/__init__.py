"""Files of records with named fields: JSON, JSON Lines, CSV and TSV.

`json_scanner.JsonScanner` yields objects and `tables.Table` rows, for label files too.
`record_files` makes pages of them, with the field mapper of `core.fields`.
"""
