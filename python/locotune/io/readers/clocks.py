"""Put the devices of one take on one clock that always goes forward."""

import dataclasses

import numpy as np

from locotune.core.parameters import Floats
from locotune.io.readers.reading import Reading, argument
from locotune.io.readers.streams import Rows, Stream, nearest, usual_step
from locotune.motion.quaternions import row_dots
from locotune.motion.schema import latest_usable

Streams = dict[str, Stream]

_LONGEST_PAUSE = 10  # s
_TICKS_A_KNOT = 64  # of a coarse clock, over which the rate is taken to be steady
_SPOILED = "`jitter`, `shake` and `effort`"


def one_take(streams: Streams, reading: Reading) -> Streams:
    """A take ends where the time runs backwards, or else where it pauses for long."""
    for own in streams.values():
        if not (finite := np.isfinite(own.time)).all():
            row = int(np.argmin(finite))
            raise ValueError(f"the time at {own.place(row)} is {own.time[row]}.")
    starts = {n: 1 + np.flatnonzero(own.time[1:] < own.time[:-1]) for n, own in streams.items()}
    name = max(streams, key=lambda name: (len(starts[name]), len(streams[name].time)))
    lead = streams[name]
    if len(starts[name]):
        if "take" not in reading.given or len({*map(len, starts.values())}) > 1:
            raise ValueError(_backwards(lead, starts[name], "take" in reading.given))
    else:
        resumed = 1 + np.flatnonzero(np.diff(lead.time) > _LONGEST_PAUSE)
        middles = (lead.time[resumed] + lead.time[resumed - 1]) / 2
        starts = {name: np.searchsorted(own.time, middles) for name, own in streams.items()}
        if len(resumed) and "take" not in reading.given:
            row = int(resumed[0])
            pause = lead.time[row] - lead.time[row - 1]
            minute = " If 101059 means 10:10:59, give time_format=, as in '%H%M%S%f'."
            reading.doubt(
                f"the time jumps by {pause:.3g} s at "
                f"{lead.place(row)}, and a sweep draws a straight line across that. Choose one of "
                f"the {len(resumed) + 1} parts with {argument('take')}, from 0."
                + minute
                * bool(40 < pause < 41.1)
            )
    if "take" not in reading.given:
        return streams
    take = reading.use_take(len(starts[name]) + 1)
    return {
        name: own.take(np.split(np.arange(len(own.time)), starts[name])[take])
        for name, own in streams.items()
    }


def _backwards(stream: Stream, starts: Rows, is_uneven: bool) -> str:
    time, row = stream.time, int(starts[0])
    problem = f"time runs backwards at {stream.place(row)}, by {time[row - 1] - time[row]:.6g} s."
    if is_uneven:
        return f"{problem} Some takes lack a device, so choose one with {argument('where')}."
    if np.median(np.diff([0, *starts, len(time)])) < 10 or time[row - 1] - time[row] < 0.2:
        return (
            f"{problem} If the rows are out of order, load a DataFrame that is sorted by time. "
            f"If the clock is at fault, give {argument('time_column')} or {argument('rate')}."
        )
    return (
        f"{problem} It holds {len(starts) + 1} takes: choose with {argument('take')}, as in take=0."
    )


def without_repeats(streams: Streams, reading: Reading) -> Streams:
    """Devices that share their times are judged together, since an idle one shows nothing."""
    done: Streams = {}
    for name, stream in streams.items():
        if name not in done:
            time = stream.time
            alike = {
                n: s for n, s in streams.items() if s.time is time or np.array_equal(s.time, time)
            }
            done |= _without_repeats(time, alike, reading)
    return {name: done[name] for name in streams}


def _without_repeats(time: Floats, streams: Streams, reading: Reading) -> Streams:
    if not len(repeats := 1 + np.flatnonzero(time[1:] == time[:-1])):
        _doubt_rounded_clock(time, streams, reading)
        return streams
    changes = [own.position[repeats] - own.position[repeats - 1] for own in streams.values()]
    moved = (np.abs(np.hstack(changes)) > 0).any(axis=1)
    rows = np.delete(np.arange(len(time)), repeats[~moved] - 1)
    if moved.sum() >= max(3, len(time) / 100) and time[0] < time[-1]:
        even = _evenly_spaced(time[rows])
        reading.doubt(
            f"the clock is coarser than the rate: it ticks each {1000 * usual_step(time):.3g} ms. "
            f"Every pose is kept, evenly spaced at {1 / usual_step(even):.4g} Hz, which spoils "
            f"{_SPOILED} if the frames were uneven. If they were even, give {argument('rate')}.",
            topic="clock",
        )
        return {n: dataclasses.replace(own.take(rows), time=even) for n, own in streams.items()}
    # Of samples with one time the last that is filled stays: it leads into what follows.
    last, kept = np.delete(np.arange(len(time)), repeats - 1), {}
    for name, own in streams.items():
        filled = latest_usable(np.isfinite(own.position[:, 0]))[last]
        kept[name] = own.take(np.where(time[filled] == time[last], filled, last))
    return kept


def _evenly_spaced(time: Floats) -> Floats:
    """The first row after a tick has nearly the right time. Gaps of several ticks are kept."""
    tick, parts = usual_step(time), []
    for own in np.split(time, 1 + np.flatnonzero(np.diff(time) > 3.5 * tick)):
        rows, ticks = np.arange(len(own)), 1 + np.flatnonzero(np.diff(own))
        if len(ticks) < 2:
            parts.append(own[0] + rows * (own[-1] - own[0] + tick) / len(own))
            continue
        even = np.polyval(np.polyfit(ticks, own[ticks], 1), rows)
        if np.abs(even - own)[ticks].max() > 1.5 * tick:  # the rate wanders
            knots = ticks[
                np.linspace(0, len(ticks) - 1, len(ticks) // _TICKS_A_KNOT + 2, dtype=int)
            ]
            even += np.interp(rows, knots, (own - even)[knots])
        parts.append(even)
    return np.concatenate(parts)


def _doubt_rounded_clock(time: Floats, streams: Streams, reading: Reading) -> None:
    """Steps of one tick or two, where the longer take the hands no further, dropped no frame."""
    steps = np.diff(time[:2000])
    if len(steps) < 30 or (np.abs((ticks := steps / steps.min()) - ticks.round()) > 0.1).any():
        return
    rows = 1 + np.flatnonzero((ticks[1:].round() == 2) & (ticks[:-1].round() == 1))
    moves = sum(np.abs(np.diff(own.position[:2000], axis=0)).sum(1) for own in streams.values())
    ratios = np.asarray(moves)[rows] / np.asarray(moves)[rows - 1]
    if (
        len(ratios := ratios[np.isfinite(ratios)]) >= max(3, len(steps) / 50)
        and np.median(ratios) < 1.3
    ):
        reading.doubt(
            f"the times are rounded to {1000 * steps.min():.3g} ms, which spoils {_SPOILED}. "
            f"If the frames were even, give {argument('rate')}: about {1 / steps.mean():.3g}.",
            topic="clock",
        )


def on_one_clock(streams: Streams, reading: Reading) -> Streams:
    """The clock is that of the device with the most samples, and others' where it has none."""
    lead = max(streams, key=lambda name: len(streams[name].time) * (1.02 if name == "head" else 1))
    clock, step = streams[lead].time, usual_step(streams[lead].time)
    apart = [name for name, own in streams.items() if not _same_frames(own.time, clock, step)]
    for name in apart:
        time = streams[name].time
        if time[0] > clock[-1] or time[-1] < clock[0]:
            raise ValueError(
                f"the {name} and {lead} devices have no time in common. They must share a clock."
            )
        clock = np.union1d(clock, time[np.abs(clock[nearest(clock, time)] - time) > 0.75 * step])
    if apart:
        reading.note("clock", f"{lead} (the other devices are read at its times)")
    return {
        name: dataclasses.replace(own, time=clock)
        if name not in apart and len(own.time) == len(clock)
        else _read_at(own, clock, step)
        for name, own in streams.items()
    }


def _same_frames(time: Floats, clock: Floats, step: float) -> bool:
    """Scripts that each stamp their own row of a frame differ by a part of it."""
    if time is clock or len(time) != len(clock):
        return time is clock
    offset = np.abs(time - clock)
    return bool(np.mean(offset < step / 2) > 0.9 and np.mean(offset < 2 * step) > 0.999)


def _read_at(stream: Stream, clock: Floats, step: float) -> Stream:
    """Interpolate between neighbouring samples. Where samples are missing, the device is lost."""
    time, own_step = stream.time, usual_step(stream.time)
    result = stream.take(nearest(time, clock))
    on_sample = np.abs(result.time - clock) < 1e-6
    after = np.clip(np.searchsorted(time, clock), 1, len(time) - 1)
    span = time[after] - time[after - 1]
    share = (clock - time[after - 1]) / span
    shared_clock = on_sample.sum() == len(time) and own_step < 1.5 * step
    between = ~on_sample & (share > 0) & (share < 1) & (span < 2.5 * own_step) & (not shared_clock)
    between &= stream.usable[after] & stream.usable[after - 1]
    after, share = after[between], share[between, None]
    result.position[between] = stream.position[after - 1] * (1 - share)
    result.position[between] += stream.position[after] * share
    if stream.rotation is not None and result.rotation is not None:
        a, b = stream.rotation[after - 1], stream.rotation[after]
        result.rotation[between] = a * (1 - share) + b * np.copysign(share, row_dots(a, b)[:, None])
    result.tracked = result.usable & (between | (np.abs(result.time - clock) < step / 2))
    result.time = clock
    return result
