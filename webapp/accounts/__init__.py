"""People: guests, accounts, roles, one-time links, and each person's control of their data."""
