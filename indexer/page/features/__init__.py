"""What is measured on a page: structure, dates, language, keywords, signature."""
