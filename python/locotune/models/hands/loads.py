"""What a hand can hold. Each is a `Held`, and its parameters sweep as `holds_<name>`."""

from typing import Any

import numpy as np
import xarray as xr

from locotune.core.engine import Stepper
from locotune.core.parameters import Floats, Parameter, labelled_value
from locotune.core.ranges import Range
from locotune.worlds.shapes import Material

__all__ = ["Hammer", "Mug", "Sword"]

_ROWS = Stepper("held_hand").owned_by("holds_")
_SIDES = {"x": ("height", "depth"), "y": ("width", "depth"), "z": ("width", "height")}
_FLATNESS = 1.001  # a flat plate is at the limit, and its figures may be rounded


def _with(**defaults: float) -> tuple[Parameter, ...]:
    return tuple(
        row._replace(default=defaults.get(name, row.default)) for name, row in _ROWS.items()
    )


def tip_of(centre: Floats, half: Floats) -> Floats:
    """The middle of the face that is furthest from the grip, as in held_body.h."""
    axis = max((2, 1, 0), key=lambda i: abs(centre[i]) + half[i])
    outward = centre[axis] > 0 if axis == 2 else centre[axis] >= 0
    return np.asarray(centre + np.eye(3)[axis] * half * (1 if outward else -1))


class Held(Material, parameters=_with()):
    """An object in a hand. The hand's law drives it at the grip, in place of its own body."""

    def moments(self) -> list[Any]:
        """Its moments of inertia along x, y and z: those that were given, or else its box's."""
        own: dict[str, Any] = {
            name: labelled_value(v, name) if np.ndim(v) else v for name, v in self.values.items()
        }
        of_box = [own["mass"] * (own[a] ** 2 + own[b] ** 2) / 12 for a, b in _SIDES.values()]
        given = [own[f"inertia_{axis}"] for axis in _SIDES]
        return [own + (own <= 0) * box for own, box in zip(given, of_box, strict=True)]

    def tip(self) -> Floats:
        """The point at which `tip_rms` is taken, from the grip and along its axes."""
        self.require_fixed("tip needs")
        centre = np.array([self.centre_x, self.centre_y, self.centre_z])
        return tip_of(centre, np.array([self.width, self.height, self.depth]) / 2)

    def _validate(self) -> None:
        name = type(self).__name__
        if any(isinstance(value, Range) for value in self.given.values()):
            return  # a search checks each of its sets
        for key in (f"inertia_{axis}" for axis in _SIDES):
            if np.any(self.given.get(key, 1) == 0):
                raise ValueError(
                    f"{name}: {key} is 0, which no body has. Leave it out for the box's."
                )
        moments = np.reshape(xr.broadcast(*map(xr.DataArray, self.moments())), (3, -1))
        for x, y, z in moments.T[2 * moments.max(axis=0) > _FLATNESS * moments.sum(axis=0)][:1]:
            raise ValueError(
                f"{name}: no body has the moments of inertia {x:.3g}, {y:.3g} and {z:.3g} kg m^2, "
                "as none can exceed the other two together. Give all three, about the centre of "
                "mass; or none, for those of the box."
            )


class Mug(Held, parameters=_with(mass=0.55, centre_z=-0.07, width=0.08, height=0.095, depth=0.08)):
    """A full mug, held by its handle."""


class Sword(Held, parameters=_with(mass=1.5, centre_z=-0.35, width=0.02, height=0.05, depth=0.95)):
    """A sword that points forward, with its edges up and down."""


class Hammer(Held, parameters=_with(mass=2, centre_z=-0.35, width=0.05, height=0.13, depth=0.06)):
    """A heavy hammer. Its head is the box, and its handle has no weight and touches nothing."""


READY = {"custom": Held, "Mug": Mug, "Sword": Sword, "Hammer": Hammer}
