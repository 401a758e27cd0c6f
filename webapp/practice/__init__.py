"""The practice page, and the two ways in for a recording: a socket and an upload."""
