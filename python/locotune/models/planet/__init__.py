"""Walking on a planet."""

from locotune.models.planet.planet import Planet

__all__ = ["Planet"]
