"""One module for each `tonetrace` command."""
