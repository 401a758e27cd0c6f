"""Lists and results as spreadsheets, and marked recordings as a corpus."""
