"""The built-in sets to browse, and a short lesson on each pattern."""
