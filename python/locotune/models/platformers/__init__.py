"""2D controllers on slopes and walls."""

from locotune.models.platformers.players import Goal, Platformer, SlopeWalker, WallJumper

__all__ = ["Goal", "Platformer", "SlopeWalker", "WallJumper"]
