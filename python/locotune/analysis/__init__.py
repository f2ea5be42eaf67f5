"""From sweeps to answers. These verbs run a model only through `sweep` and `simulate`."""
