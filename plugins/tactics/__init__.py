"""Built-in tactics."""
