"""What a clinician reads and exports after an assessment, and their own reference group."""
