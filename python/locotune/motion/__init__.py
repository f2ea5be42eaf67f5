"""Motions: the schema, resampling, and scripted motions, aims and controls."""
