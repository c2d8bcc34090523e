"""Pure functions from a recorded episode to measures of its gait."""
