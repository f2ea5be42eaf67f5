# Written by docs/generate.py, so that editors complete every parameter.
from typing import Any

from locotune.core.parameters import Floats, Parameter, Sweepable
from locotune.worlds.shapes import Material

__all__ = ["Hammer", "Mug", "Sword"]

def _with(**defaults: float) -> tuple[Parameter, ...]: ...
def tip_of(centre: Floats, half: Floats) -> Floats:
    """The middle of the face that is furthest from the grip, as in held_body.h."""

class Held(Material):
    """An object in a hand. The hand's law drives it at the grip, in place of its own body.

    Parameters
    ----------
    mass : 0.001 to 1e+06 kg, default 1
        Its mass, with that of the hand.
    centre_x : -100 to 100 m, default 0
        Its centre of mass, to the right of the grip.
    centre_y : -100 to 100 m, default 0
        The same, above the grip.
    centre_z : -100 to 100 m, default 0
        The same, backward from the grip.
    inertia_x : 0 to 1e+09 kg m^2, default 0
        Its moment of inertia about the centre, along the grip's x. If not given, the box's.
    inertia_y : 0 to 1e+09 kg m^2, default 0
        The same, along y.
    inertia_z : 0 to 1e+09 kg m^2, default 0
        The same, along z.
    width : 0.001 to 100 m, default 0.1
        Its collider, a box about the centre, along the grip's x.
    height : 0.001 to 100 m, default 0.1
        The same, along y.
    depth : 0.001 to 100 m, default 0.1
        The same, along z.
    friction : 0 to 10000, default 0.6
        Its friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    mass: Any
    centre_x: Any
    centre_y: Any
    centre_z: Any
    inertia_x: Any
    inertia_y: Any
    inertia_z: Any
    width: Any
    height: Any
    depth: Any
    friction: Any
    static_friction: Any

    def __init__(
        self,
        *,
        mass: Sweepable = 1.0,
        centre_x: Sweepable = 0.0,
        centre_y: Sweepable = 0.0,
        centre_z: Sweepable = 0.0,
        inertia_x: Sweepable = 0.0,
        inertia_y: Sweepable = 0.0,
        inertia_z: Sweepable = 0.0,
        width: Sweepable = 0.1,
        height: Sweepable = 0.1,
        depth: Sweepable = 0.1,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def moments(self) -> list[Any]:
        """Its moments of inertia along x, y and z: those that were given, or else its box's."""

    def tip(self) -> Floats:
        """The point at which `tip_rms` is taken, from the grip and along its axes."""

    def _validate(self) -> None: ...

class Mug(Held):
    """A full mug, held by its handle.

    Parameters
    ----------
    mass : 0.001 to 1e+06 kg, default 0.55
        Its mass, with that of the hand.
    centre_x : -100 to 100 m, default 0
        Its centre of mass, to the right of the grip.
    centre_y : -100 to 100 m, default 0
        The same, above the grip.
    centre_z : -100 to 100 m, default -0.07
        The same, backward from the grip.
    inertia_x : 0 to 1e+09 kg m^2, default 0
        Its moment of inertia about the centre, along the grip's x. If not given, the box's.
    inertia_y : 0 to 1e+09 kg m^2, default 0
        The same, along y.
    inertia_z : 0 to 1e+09 kg m^2, default 0
        The same, along z.
    width : 0.001 to 100 m, default 0.08
        Its collider, a box about the centre, along the grip's x.
    height : 0.001 to 100 m, default 0.095
        The same, along y.
    depth : 0.001 to 100 m, default 0.08
        The same, along z.
    friction : 0 to 10000, default 0.6
        Its friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    mass: Any
    centre_x: Any
    centre_y: Any
    centre_z: Any
    inertia_x: Any
    inertia_y: Any
    inertia_z: Any
    width: Any
    height: Any
    depth: Any
    friction: Any
    static_friction: Any

    def __init__(
        self,
        *,
        mass: Sweepable = 0.55,
        centre_x: Sweepable = 0.0,
        centre_y: Sweepable = 0.0,
        centre_z: Sweepable = -0.07,
        inertia_x: Sweepable = 0.0,
        inertia_y: Sweepable = 0.0,
        inertia_z: Sweepable = 0.0,
        width: Sweepable = 0.08,
        height: Sweepable = 0.095,
        depth: Sweepable = 0.08,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...

class Sword(Held):
    """A sword that points forward, with its edges up and down.

    Parameters
    ----------
    mass : 0.001 to 1e+06 kg, default 1.5
        Its mass, with that of the hand.
    centre_x : -100 to 100 m, default 0
        Its centre of mass, to the right of the grip.
    centre_y : -100 to 100 m, default 0
        The same, above the grip.
    centre_z : -100 to 100 m, default -0.35
        The same, backward from the grip.
    inertia_x : 0 to 1e+09 kg m^2, default 0
        Its moment of inertia about the centre, along the grip's x. If not given, the box's.
    inertia_y : 0 to 1e+09 kg m^2, default 0
        The same, along y.
    inertia_z : 0 to 1e+09 kg m^2, default 0
        The same, along z.
    width : 0.001 to 100 m, default 0.02
        Its collider, a box about the centre, along the grip's x.
    height : 0.001 to 100 m, default 0.05
        The same, along y.
    depth : 0.001 to 100 m, default 0.95
        The same, along z.
    friction : 0 to 10000, default 0.6
        Its friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    mass: Any
    centre_x: Any
    centre_y: Any
    centre_z: Any
    inertia_x: Any
    inertia_y: Any
    inertia_z: Any
    width: Any
    height: Any
    depth: Any
    friction: Any
    static_friction: Any

    def __init__(
        self,
        *,
        mass: Sweepable = 1.5,
        centre_x: Sweepable = 0.0,
        centre_y: Sweepable = 0.0,
        centre_z: Sweepable = -0.35,
        inertia_x: Sweepable = 0.0,
        inertia_y: Sweepable = 0.0,
        inertia_z: Sweepable = 0.0,
        width: Sweepable = 0.02,
        height: Sweepable = 0.05,
        depth: Sweepable = 0.95,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...

class Hammer(Held):
    """A heavy hammer. Its head is the box, and its handle has no weight and touches nothing.

    Parameters
    ----------
    mass : 0.001 to 1e+06 kg, default 2
        Its mass, with that of the hand.
    centre_x : -100 to 100 m, default 0
        Its centre of mass, to the right of the grip.
    centre_y : -100 to 100 m, default 0
        The same, above the grip.
    centre_z : -100 to 100 m, default -0.35
        The same, backward from the grip.
    inertia_x : 0 to 1e+09 kg m^2, default 0
        Its moment of inertia about the centre, along the grip's x. If not given, the box's.
    inertia_y : 0 to 1e+09 kg m^2, default 0
        The same, along y.
    inertia_z : 0 to 1e+09 kg m^2, default 0
        The same, along z.
    width : 0.001 to 100 m, default 0.05
        Its collider, a box about the centre, along the grip's x.
    height : 0.001 to 100 m, default 0.13
        The same, along y.
    depth : 0.001 to 100 m, default 0.06
        The same, along z.
    friction : 0 to 10000, default 0.6
        Its friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    mass: Any
    centre_x: Any
    centre_y: Any
    centre_z: Any
    inertia_x: Any
    inertia_y: Any
    inertia_z: Any
    width: Any
    height: Any
    depth: Any
    friction: Any
    static_friction: Any

    def __init__(
        self,
        *,
        mass: Sweepable = 2.0,
        centre_x: Sweepable = 0.0,
        centre_y: Sweepable = 0.0,
        centre_z: Sweepable = -0.35,
        inertia_x: Sweepable = 0.0,
        inertia_y: Sweepable = 0.0,
        inertia_z: Sweepable = 0.0,
        width: Sweepable = 0.05,
        height: Sweepable = 0.13,
        depth: Sweepable = 0.06,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...

READY: Any
