"""Classes, their students, assignments and marking."""
