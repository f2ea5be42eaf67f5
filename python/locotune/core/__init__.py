"""What all else stands on: parameters, grids, the model protocol, `sweep` and `simulate`."""
