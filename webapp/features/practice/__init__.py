"""The practice page, and what becomes of a learner's recording."""
