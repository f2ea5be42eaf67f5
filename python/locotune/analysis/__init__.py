"""From sweeps to answers. These verbs know a model only by the protocol in core/model.py."""
