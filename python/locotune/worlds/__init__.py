"""What a model moves in: 3D scenes of shapes, and 2D terrain."""
