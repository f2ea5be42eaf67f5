"""2D terrain: ready ones, and your own. x is to the right and y is up."""

from locotune.worlds.terrain.custom import Terrain, TileMap
from locotune.worlds.terrain.ready import (
    Chimney,
    Crest,
    Flat,
    Gap,
    Ramp,
    Spikes,
    Steps,
    Valley,
    Wall,
)

__all__ = [
    "Chimney",
    "Crest",
    "Flat",
    "Gap",
    "Ramp",
    "Spikes",
    "Steps",
    "Terrain",
    "TileMap",
    "Valley",
    "Wall",
]

# The ready terrains by name.
READY = {name: globals()[name] for name in __all__ if name not in ("Terrain", "TileMap")}
