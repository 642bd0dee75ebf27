"""Reading bytes in bounded memory, through compression and past damage.

`stream.Stream` is what every reader takes. `compression.decompressed` unpacks one, and
`utf8.as_utf8` makes one of text in any encoding into UTF-8.
"""
