"""The models in plain float64, written apart from the C."""
