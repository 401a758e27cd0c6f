"""The running server: its runners, log, sockets, scoring processes and pub/sub."""
