"""Picture games in which a child’s voice steers a character along each tone."""
