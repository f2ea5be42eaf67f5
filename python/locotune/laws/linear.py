"""The linear form of any step near rest, found by running it on small offsets."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from locotune.core.parameters import Floats
from locotune.laws.arrays import anywhere

State = dict[Any, Any]  # numbers, switches and vectors, as laws/arrays.py has them
Place = tuple[Any, int | None]  # a number of a state: its key, and its axis if it is in a vector
Column = dict[Place, Any]
Advance = Callable[[State], State]

# In metres or radians. The first is so small that only first powers count; a law that ignores it
# has a dead zone, and is tried further out.
_SIZES = 2.0 ** np.array([-30, -17, -10, -7])
_FEW_SETS = 256  # for which it is quicker to probe every place at once than to look for them
_LONGEST_SETTLING = 500  # steps


def _numbers(state: State) -> Iterator[tuple[Place, Any]]:
    for key, value in state.items():
        if isinstance(value, tuple):
            yield from (((key, axis), number) for axis, number in enumerate(value))
        elif np.asarray(value).dtype != bool:
            yield (key, None), value


def _moved(state: State, offsets: Mapping[Place, Any]) -> State:
    moved = dict(state)
    for (key, axis), offset in offsets.items():
        old = moved[key]
        moved[key] = (
            old + offset if axis is None else (*old[:axis], old[axis] + offset, *old[axis + 1 :])
        )
    return moved


def settled(advance: Advance, state: State) -> State:
    """The state once it has stopped changing, as a timer or a ramp does."""
    for _ in range(_LONGEST_SETTLING):
        before, state = state, advance(state)
        pairs = ((before[key], value) for key, value in state.items() if value is not before[key])
        if all(np.all(_is_close(old, new)) for old, new in pairs):
            break
    return state


def _is_close(old: Any, new: Any) -> Any:
    if isinstance(old, tuple):
        return all(np.all(_is_close(a, b)) for a, b in zip(old, new, strict=True))
    return np.isclose(old, new, rtol=1e-6, atol=0)


class Slopes:
    """How each number after a step depends on each before it, for all that an error on one axis
    reaches.

    Attributes
    ----------
    places
        The position, the other places that were asked for, those found, and last the target.
    matrix
        For each set, a row for each place after the step and a column for each before it.
    """

    def __init__(
        self,
        advance: Advance,
        rest: State,
        sets: tuple[int, ...],
        position: Place,
        target: Place,
        more: Iterable[Place],
    ) -> None:
        self._advance, self._rest, self._sets = advance, rest, sets
        self._position, self._target = position, target
        self._still = self._after({})
        self._size = self._responsive_size()
        found, columns = [position, *more, target], dict[Place, Column]()
        for place in found:
            if place not in columns:
                columns |= self._columns(
                    list(self._still) if math.prod(sets) <= _FEW_SETS else [place]
                )
            found += [row for row in columns[place] if row not in found]
        self.places = [*(place for place in found if place != target), target]
        index = {place: i for i, place in enumerate(self.places)}
        self.matrix: Floats = np.zeros((*sets, len(index), len(index)))
        for place in self.places:
            for row, slope in columns[place].items():
                self.matrix[..., index[row], index[place]] = slope

    def _after(self, offsets: Mapping[Place, Any]) -> dict[Place, Any]:
        return dict(_numbers(self._advance(_moved(self._rest, offsets))))

    def _apart(self, size: Any) -> dict[Place, Any]:
        """Slopes are taken with some error, as scripts often do nothing where there is none."""
        return {self._position: -size, self._target: size}

    def _responsive_size(self) -> Any:
        found: Any = 0.0
        for size in _SIZES:
            together = dict.fromkeys((self._position, self._target), -size)
            apart, on = (self._after(o)[self._position] for o in (self._apart(size), together))
            found = np.where((found == 0) & (apart != on), size, found)
            if found.all():
                break
        found = np.where(found == 0, _SIZES[0], found)
        return float(found.flat[0]) if (found == found.flat[0]).all() else found

    def _slopes(self, places: list[Place], size: Any) -> Column:
        """Along a first axis, for a nudge of each of these places."""
        count, apart = len(places) + 1, self._apart(size)
        nudges = np.eye(count, k=1).reshape(count, count, *(1 for _ in self._sets)) * (size / 4)
        moved = {place: apart.get(place, 0.0) + nudges[i] for i, place in enumerate(places)}
        after = self._after(apart | moved).items()
        changing = ((row, number) for row, number in after if np.ndim(number) > len(self._sets))
        return {row: (number[1:] - number[0]) * (4 / size) for row, number in changing}

    def _columns(self, places: list[Place]) -> dict[Place, Column]:
        near, far = (self._slopes(places, size) for size in (self._size, 4 * self._size))
        columns: dict[Place, Column] = {place: {} for place in places}
        for row, slopes in near.items():
            # A slope that grows with the error is a product of two small things, and at rest it
            # is nothing: such as that of a gain which adapts to the speed.
            slopes = np.where(abs(far.get(row, 0)) > 3 * abs(slopes), 0, slopes)
            for i in np.flatnonzero(slopes.reshape(len(places), -1).any(axis=1)):
                columns[places[i]][row] = slopes[i]
        return columns

    def reaching(self, start: Iterable[int], backward: bool = False) -> Any:
        """For each set, which places these affect; or with `backward`, which affect them."""
        links = np.swapaxes(self.matrix != 0, -1, -2) if backward else self.matrix != 0
        found = np.broadcast_to(np.isin(range(len(self.places)), list(start)), links.shape[:-1])
        while not np.array_equal(wider := found | (links & found[..., None, :]).any(-1), found):
            found = wider
        return found

    def are_linear(self, rows: Any) -> bool:
        """Whether the slopes also predict these rows for an offset of everything, the other way."""
        shares = -np.linspace(0.6, 0.9, len(self.places))
        shares[0] *= -1
        offsets = shares * np.asarray(self._size)[..., None]
        after = self._after(dict(zip(self.places, np.moveaxis(offsets, -1, 0), strict=True)))
        terms = self.matrix * offsets[..., None, :]
        for index, place in enumerate(self.places):
            own = terms[..., index, :]
            missed = abs(after[place] - self._still[place] - own.sum(-1))
            if anywhere(
                rows[..., index] & ~(missed <= 1e-2 * abs(own).sum(-1) + 1e-4 * self._size)
            ):
                return False
        return True
