"""Motions: the schema, files, resampling, and scripted and synthetic motion."""
