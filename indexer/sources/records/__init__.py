"""Files of records with named fields: JSON, JSON Lines, CSV and TSV."""
