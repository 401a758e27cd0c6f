"""A mock of the word section of the Putonghua Proficiency Test (PSC)."""
