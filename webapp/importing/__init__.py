"""Word lists and rosters, from the files and pasted text that teachers have."""
