"""Children's records and their assessments, for their own clinicians alone."""
