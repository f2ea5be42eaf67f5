"""The controllers in live physics engines."""
