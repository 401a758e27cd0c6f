"""The two ways in for a recording, a stream and an upload, and which feature it is for."""
