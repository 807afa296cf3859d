"""The built-in plugins. They use the hooks that any other plugin uses."""
