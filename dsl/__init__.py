"""The `.sky` language."""
