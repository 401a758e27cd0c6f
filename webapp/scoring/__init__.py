"""Judge a recording against a target."""
