"""A throw-away site with sample data, spoken by a synthetic voice and really scored."""
