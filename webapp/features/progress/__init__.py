"""The day's practice, weak spots, and the progress page."""
