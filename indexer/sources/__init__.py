"""Crawl files to records: a raw page, a revisit, or the reason for a skip or a failure.

`inputs.read_paths` reads files, folders and standard input, as `read_options.ReadOptions` says.
`label_files.read_labels` reads a table of URLs and labels. `formats` chooses a file's reader by
its content, from `archives`, `records` and `html_files`; all of them read through `streams`.
"""
