"""The database that holds all lasting state: where it is, how it is opened and migrated."""
