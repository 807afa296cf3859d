"""Built-in scoring."""
