"""Built-in kinematics."""
