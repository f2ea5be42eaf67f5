"""Real game engines, run headless."""
