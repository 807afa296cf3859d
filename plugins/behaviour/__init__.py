"""Built-in behaviour."""
