"""The models: each joins a C stepper to the input that drives it."""
