"""The indexer's commands: they read options, call the library and print.

Each imports its work late, so that --help is quick. The `*options` modules hold the options that
commands share, and `output` writes to the terminal.
"""
