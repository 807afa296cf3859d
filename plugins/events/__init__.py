"""Built-in events."""
