"""Synthetic climbing gestures. Their parameters can be swept, as `input_<name>`.

The head is at the rig's origin. The gestures suit the default body and hands: resting on the
floor, that body has its head 0.35 m up, and a hand touches from 0.05 m away.
"""

from abc import abstractmethod

import numpy as np

from locotune.core.parameters import Floats, Parameter
from locotune.motion.quaternions import vectors
from locotune.motion.scripted import Point, Script, duration, minimum_jerk, through, unturned

__all__ = ["PinchClimb", "Press", "PushOff", "Squeeze", "Stride", "WallPush"]

_HALF_HAND = 0.05
_ON_FLOOR = -0.35 + _HALF_HAND
_SIDE, _AHEAD = 0.35, -0.2
_REST: Point = (_SIDE, 0.1, _AHEAD)
_APPROACH = 0.5  # s


def _length(name: str, default: float, doc: str) -> Parameter:
    return Parameter(name, "m", default, -10, 10, doc)


def _seconds(name: str, default: float, doc: str) -> Parameter:
    return Parameter(name, "s", default, 1e-3, 1e6, doc)


def _both(default: bool) -> Parameter:
    return Parameter("both_hands", "1", default, 0, 1, "Use the left hand too.", "switch")


class Gesture(Script):
    _head = (0.0, 0.0, 0.0)

    @abstractmethod
    def _reach(self, time: Floats, side: str) -> Floats:
        """Where the hand is, as if it were a right hand."""

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        idle = side == "left" and not self.values.get("both_hands", True)
        return through(time, _REST) if idle else self._reach(time, side), unturned(time)


class Press(
    Gesture,
    parameters=(
        _length("depth", 0.2, "How far below the floor the target goes, and so how high the body."),
        _seconds("press_time", 0.8, "Time to press, and to let down again."),
        _seconds("hold_time", 1.5, "Time held still."),
        _both(False),
        duration(4),
    ),
):
    """Press slowly on the floor, hold the body up, and let it down."""

    def _reach(self, time: Floats, side: str) -> Floats:
        floor, deep = (_SIDE, _ON_FLOOR, _AHEAD), (_SIDE, _ON_FLOOR - self.depth, _AHEAD)
        press = ((self.press_time, deep), (self.hold_time, deep), (self.press_time, floor))
        return through(time, _REST, (_APPROACH, floor), *press)


class PushOff(
    Gesture,
    parameters=(
        _length("depth", 0.45, "How far the push goes down."),
        _length("back", 0, "How far it goes backward, which throws the body forward."),
        _seconds("push_time", 0.2, "How long it takes."),
        _both(False),
        duration(2.5),
    ),
):
    """Touch the floor and push off it once. The hand is drawn in before the landing."""

    def _reach(self, time: Floats, side: str) -> Floats:
        floor, deep = (
            (_SIDE, _ON_FLOOR, _AHEAD),
            (_SIDE, _ON_FLOOR - self.depth, _AHEAD + self.back),
        )
        push = ((0.2, floor), (self.push_time, deep), (0.1, deep), (0.3, _REST))
        return through(time, _REST, (_APPROACH, floor), *push)


class Stride(
    Gesture,
    parameters=(
        _length("length", 0.6, "How far each hand travels, front to back."),
        _length("depth", 0.1, "How far below the floor its target goes."),
        _length("lift", 0.25, "How far above the floor it returns."),
        _seconds("period", 1.2, "Time for one stride of each hand."),
        duration(6),
    ),
):
    """Run on the hands: each pulls back along the floor in turn."""

    def _reach(self, time: Floats, side: str) -> Floats:
        angle = (
            2
            * np.pi
            * (
                np.maximum(time - _APPROACH, 0) / self.period
                + (0.5 if side == "left" else 0)
                - 0.125
            )
        )
        height = (
            _ON_FLOOR + (self.lift - self.depth) / 2 - (self.lift + self.depth) / 2 * np.sin(angle)
        )
        loop = vectors(_SIDE, height, _AHEAD / 2 - self.length / 2 * np.cos(angle))
        return np.asarray(_REST + minimum_jerk(time / _APPROACH)[:, None] * (loop - _REST))


class WallPush(
    Gesture,
    parameters=(
        _length("distance", 0.5, "How far ahead the wall is."),
        _length("depth", 0.3, "How far the push goes into it."),
        _length("down", 0.2, "How far it goes down, which throws the body up."),
        _seconds("push_time", 0.2, "How long it takes."),
        _both(True),
        duration(2.5),
    ),
):
    """Push off a wall ahead, such as that of `scenes.Wall`."""

    def _reach(self, time: Floats, side: str) -> Floats:
        wall = (_SIDE, _REST[1], _HALF_HAND - self.distance)
        deep = (_SIDE, wall[1] - self.down, wall[2] - self.depth)
        return through(
            time,
            _REST,
            (_APPROACH, wall),
            (0.2, wall),
            (self.push_time, deep),
            (0.1, deep),
            (0.3, _REST),
        )


class PinchClimb(
    Gesture,
    parameters=(
        _length("distance", 0.45, "How far ahead the hands grip."),
        _length("width", 0.3, "Thickness of what they grip."),
        _length("squeeze", 0.03, "How far each target goes into it."),
        _length("pull", 0.45, "How far the hands pull down."),
        _seconds("pull_time", 0.3, "How long a pull takes."),
        _seconds("hop_time", 0.2, "Time to let go, reach up and grip again."),
        Parameter("pulls", "1", 3, 1, 1000, "How many pulls, before it holds on.", "whole"),
        duration(5),
    ),
):
    """Pinch a pole, such as that of `scenes.Pole`, pull up, hop and pinch again."""

    def _reach(self, time: Floats, side: str) -> Floats:
        clear, grip = self.width / 2 + _HALF_HAND + 0.06, self.width / 2 + _HALF_HAND - self.squeeze
        high, low = (grip, 0.25, -self.distance), (grip, 0.25 - self.pull, -self.distance)
        legs = [(_APPROACH, (clear, *high[1:])), (0.2, high), (0.1, high), (self.pull_time, low)]
        for _ in range(self.pulls - 1):
            hop = [(0.2, (clear, *low[1:])), (0.6, (clear, *high[1:])), (0.2, high)]
            legs += [
                *((share * self.hop_time, point) for share, point in hop),
                (0.3, high),
                (self.pull_time, low),
            ]
        return through(time, _REST, *legs)


class Squeeze(
    Gesture,
    parameters=(
        _length("distance", 0.5, "How far ahead the cube's centre is."),
        _length("width", 0.2, "The cube's edge."),
        _length("squeeze", 0.005, "How far each target goes into it."),
        _length("lift", 0.4, "How far the hands rise."),
        _seconds("lift_time", 0.8, "How long they take."),
        duration(3.5),
    ),
):
    """Squeeze a loose cube on the floor between both hands, lift it and hold it."""

    def _reach(self, time: Floats, side: str) -> Floats:
        level = _ON_FLOOR + np.maximum(self.width / 2 - _HALF_HAND, 0.035)
        grip = (self.width / 2 + _HALF_HAND - self.squeeze, level, -self.distance)
        beside, lifted = (grip[0] + 0.1, *grip[1:]), (grip[0], level + self.lift, grip[2])
        return through(
            time, _REST, (_APPROACH, beside), (0.5, grip), (0.2, grip), (self.lift_time, lifted)
        )
