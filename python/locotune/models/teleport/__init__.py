"""Teleport rays, and the rig that they move."""
