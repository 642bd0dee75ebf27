"""Web archives (`warc`, `arc`, `har`, `mhtml`) and containers of files (`zip`, `tar`).

A web archive's reader yields records, by way of `responses.CapturedResponse`, which decides
whether a response is a page. A container's reader yields `members`, each read as a file.
"""
