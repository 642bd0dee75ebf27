"""Default limits, set above what real crawls and queries hold. Options raise them."""

MEGABYTE = 1024 * 1024
MAX_PAGE_BYTES = 32 * MEGABYTE
MAX_QUERY_CHARACTERS = 1000
MAX_BODY_BYTES = 16 * MEGABYTE
