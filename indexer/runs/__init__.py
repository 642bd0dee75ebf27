"""Whole jobs as library functions, which the commands and the Python API call.

`index`, `enrich`, `delete`, `cluster`, `evaluate` and `explain` each do the work of the command
of that name. `document_builder` turns raw pages into labelled documents, `workers` spreads that
over processes, and `spark` over a cluster.
"""
