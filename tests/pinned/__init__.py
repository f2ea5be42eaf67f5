"""Results that must not change by accident. `python -m pinned`, in tests/, pins new ones."""
