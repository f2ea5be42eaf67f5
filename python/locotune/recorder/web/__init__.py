"""Capture from a headset's browser: a page that samples WebXR, and the server that journals it."""
