"""What all stages share: records, errors, the parsed query and which label wins."""
