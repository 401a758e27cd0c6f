"""A goal, the check that places a newcomer, and the path of sets that follows."""
