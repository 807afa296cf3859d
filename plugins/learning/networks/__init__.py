"""The six recurrent networks of Craven et al. They need the `networks` extra."""
