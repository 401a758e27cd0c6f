"""`tonetrace bench`: many speakers at once, against a throw-away site."""
