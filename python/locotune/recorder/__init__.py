"""Live capture: a thin layer over the `_capture` extension, which loads on first use."""
