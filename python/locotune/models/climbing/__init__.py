"""Gorilla-Tag-style movement."""
