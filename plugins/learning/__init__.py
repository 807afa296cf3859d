"""Built-in learning."""
