"""Build the models from a corpus and measure them. The server never imports this."""
