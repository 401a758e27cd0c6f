"""Training the built-in voice on one speaker's recordings."""
