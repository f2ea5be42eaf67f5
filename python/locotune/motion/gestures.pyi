# Written by docs/generate.py, so that editors complete every parameter.
from abc import ABCMeta, abstractmethod
from typing import Any

from locotune.core.parameters import Floats, Parameter, Sweepable
from locotune.motion.scripted import Point, Script

__all__ = ["PinchClimb", "Press", "PushOff", "Squeeze", "Stride", "WallPush"]
_REST: Point

def _length(name: str, default: float, doc: str) -> Parameter: ...
def _seconds(name: str, default: float, doc: str) -> Parameter: ...
def _both(default: bool) -> Parameter: ...

class Gesture(Script, metaclass=ABCMeta):
    @abstractmethod
    def _reach(self, time: Floats, side: str) -> Floats: ...
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...

class Press(Gesture):
    """Press slowly on the floor, hold the body up, and let it down.

    Parameters
    ----------
    depth : -10 to 10 m, default 0.2
        How far below the floor the target goes, and so how high the body.
    press_time : 0.001 to 1e+06 s, default 0.8
        Time to press, and to let down again.
    hold_time : 0.001 to 1e+06 s, default 1.5
        Time held still.
    both_hands : True or False, default False
        Use the left hand too.
    duration : 0.001 to 1e+06 s, default 4
        Length of the whole motion."""

    depth: Any
    press_time: Any
    hold_time: Any
    both_hands: Any
    duration: Any

    def __init__(
        self,
        *,
        depth: Sweepable = 0.2,
        press_time: Sweepable = 0.8,
        hold_time: Sweepable = 1.5,
        both_hands: Sweepable = False,
        duration: Sweepable = 4.0,
    ) -> None: ...
    def _reach(self, time: Floats, side: str) -> Floats: ...

class PushOff(Gesture):
    """Touch the floor and push off it once. The hand is drawn in before the landing.

    Parameters
    ----------
    depth : -10 to 10 m, default 0.45
        How far the push goes down.
    back : -10 to 10 m, default 0
        How far it goes backward, which throws the body forward.
    push_time : 0.001 to 1e+06 s, default 0.2
        How long it takes.
    both_hands : True or False, default False
        Use the left hand too.
    duration : 0.001 to 1e+06 s, default 2.5
        Length of the whole motion."""

    depth: Any
    back: Any
    push_time: Any
    both_hands: Any
    duration: Any

    def __init__(
        self,
        *,
        depth: Sweepable = 0.45,
        back: Sweepable = 0.0,
        push_time: Sweepable = 0.2,
        both_hands: Sweepable = False,
        duration: Sweepable = 2.5,
    ) -> None: ...
    def _reach(self, time: Floats, side: str) -> Floats: ...

class Stride(Gesture):
    """Run on the hands: each pulls back along the floor in turn.

    Parameters
    ----------
    length : -10 to 10 m, default 0.6
        How far each hand travels, front to back.
    depth : -10 to 10 m, default 0.1
        How far below the floor its target goes.
    lift : -10 to 10 m, default 0.25
        How far above the floor it returns.
    period : 0.001 to 1e+06 s, default 1.2
        Time for one stride of each hand.
    duration : 0.001 to 1e+06 s, default 6
        Length of the whole motion."""

    length: Any
    depth: Any
    lift: Any
    period: Any
    duration: Any

    def __init__(
        self,
        *,
        length: Sweepable = 0.6,
        depth: Sweepable = 0.1,
        lift: Sweepable = 0.25,
        period: Sweepable = 1.2,
        duration: Sweepable = 6.0,
    ) -> None: ...
    def _reach(self, time: Floats, side: str) -> Floats: ...

class WallPush(Gesture):
    """Push off a wall ahead, such as that of `scenes.Wall`.

    Parameters
    ----------
    distance : -10 to 10 m, default 0.5
        How far ahead the wall is.
    depth : -10 to 10 m, default 0.3
        How far the push goes into it.
    down : -10 to 10 m, default 0.2
        How far it goes down, which throws the body up.
    push_time : 0.001 to 1e+06 s, default 0.2
        How long it takes.
    both_hands : True or False, default True
        Use the left hand too.
    duration : 0.001 to 1e+06 s, default 2.5
        Length of the whole motion."""

    distance: Any
    depth: Any
    down: Any
    push_time: Any
    both_hands: Any
    duration: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 0.5,
        depth: Sweepable = 0.3,
        down: Sweepable = 0.2,
        push_time: Sweepable = 0.2,
        both_hands: Sweepable = True,
        duration: Sweepable = 2.5,
    ) -> None: ...
    def _reach(self, time: Floats, side: str) -> Floats: ...

class PinchClimb(Gesture):
    """Pinch a pole, such as that of `scenes.Pole`, pull up, hop and pinch again.

    Parameters
    ----------
    distance : -10 to 10 m, default 0.45
        How far ahead the hands grip.
    width : -10 to 10 m, default 0.3
        Thickness of what they grip.
    squeeze : -10 to 10 m, default 0.03
        How far each target goes into it.
    pull : -10 to 10 m, default 0.45
        How far the hands pull down.
    pull_time : 0.001 to 1e+06 s, default 0.3
        How long a pull takes.
    hop_time : 0.001 to 1e+06 s, default 0.2
        Time to let go, reach up and grip again.
    pulls : 1 to 1000, default 3
        How many pulls, before it holds on.
    duration : 0.001 to 1e+06 s, default 5
        Length of the whole motion."""

    distance: Any
    width: Any
    squeeze: Any
    pull: Any
    pull_time: Any
    hop_time: Any
    pulls: Any
    duration: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 0.45,
        width: Sweepable = 0.3,
        squeeze: Sweepable = 0.03,
        pull: Sweepable = 0.45,
        pull_time: Sweepable = 0.3,
        hop_time: Sweepable = 0.2,
        pulls: Sweepable = 3,
        duration: Sweepable = 5.0,
    ) -> None: ...
    def _reach(self, time: Floats, side: str) -> Floats: ...

class Squeeze(Gesture):
    """Squeeze a loose cube on the floor between both hands, lift it and hold it.

    Parameters
    ----------
    distance : -10 to 10 m, default 0.5
        How far ahead the cube's centre is.
    width : -10 to 10 m, default 0.2
        The cube's edge.
    squeeze : -10 to 10 m, default 0.005
        How far each target goes into it.
    lift : -10 to 10 m, default 0.4
        How far the hands rise.
    lift_time : 0.001 to 1e+06 s, default 0.8
        How long they take.
    duration : 0.001 to 1e+06 s, default 3.5
        Length of the whole motion."""

    distance: Any
    width: Any
    squeeze: Any
    lift: Any
    lift_time: Any
    duration: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 0.5,
        width: Sweepable = 0.2,
        squeeze: Sweepable = 0.005,
        lift: Sweepable = 0.4,
        lift_time: Sweepable = 0.8,
        duration: Sweepable = 3.5,
    ) -> None: ...
    def _reach(self, time: Floats, side: str) -> Floats: ...
