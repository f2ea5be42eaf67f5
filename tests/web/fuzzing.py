"""Seeded damage to a sound batch. Whatever is not refused must make sound samples."""

import collections
import warnings

import numpy as np

from locotune.recorder.samples import as_motion, encode_event, encode_samples
from locotune.recorder.web.batch import MalformedError, decode
from locotune.recorder.web.timeline import Timeline
from web.client import frames, pack

EXTREMES = [np.nan, np.inf, -np.inf, 3e38, -3e38, 1e-45, 0, -1, 1, 2, 3]
NUMBERS = [np.array(x, kind).tobytes() for x in EXTREMES for kind in ("<f4", "<f8")]
NUMBERS += [b"\x01\0\x80\x7f", b"\x01\0\0\0\0\0\xf0\x7f"]  # signalling NaNs
JSON = [b"[", b"{}", b"null", b"true", b"NaN", b"1e999", b"-", b'"', b"\\ud800", b"\\u0000", b","]
JSON += [b"9" * 5000, b"[" * 5000, b"\xff", b'["gap"]', b"[[],[],[]],", b"\\n", b"x" * 300]


def damaged(header, data, random):
    header, data = bytearray(header), bytearray(data)
    for _ in range(random.integers(1, 4)):
        choice = random.random()
        if choice < 0.3:
            at = random.integers(len(header) + 1)
            header[at : at + random.integers(6)] = JSON[random.integers(len(JSON))]
        elif choice < 0.95:
            frame, word = random.integers(4), int(498 * random.random() ** 3)  # its start, mostly
            at = 4 * (498 * frame + word)
            new = NUMBERS[random.integers(len(NUMBERS))] if choice < 0.7 else random.bytes(4)
            data[at : at + len(new)] = new
        else:
            del data[random.integers(len(data) + 1) :]
    size = len(header) if random.random() < 0.95 else int(random.integers(2**32) ** random.random())
    return size.to_bytes(4, "little") + header + data


def check(batch, thoroughly):
    timeline = Timeline(1)
    earlier = decode(pack(frames([0.0]))).frames
    timeline.extend(earlier, False)
    events = batch.events
    if len(batch.frames) and batch.frames["time"][0] >= 1e-6:
        samples, found = timeline.extend(batch.frames, False)
        events = events + found
        assert (np.diff(samples["tick"], prepend=0) > 0).all()
        assert (np.diff(samples["time"]) > 0).all()
        for prefix in ("", "aim_", "joint_"):
            tracked = samples[prefix + "tracked"]
            assert (np.abs(samples[prefix + "position"][tracked]) < 1e6).all()
            lengths = np.linalg.norm(samples[prefix + "rotation"][tracked], axis=-1)
            assert (np.abs(lengths - 1) < 0.01).all()
        for name in ("trigger", "squeeze", "thumbstick"):
            assert (np.abs(samples[name]) <= 1).all()
        if thoroughly and len(samples) > 1:
            assert encode_samples(samples)
            assert np.isfinite(as_motion(samples.tobytes())["position"]).all()
    for event in events:
        assert np.isfinite(event.time)
        assert encode_event(*event)


def fuzz(cases, seed):
    """How many were accepted, and how many were refused for each reason."""
    words = frames([1.0, 1.01, 1.02, 1.03], joints=True)
    whole = pack(words, [[1, "marker", "reach"], [1.02, "recentre", "local"]], sealed=1e8)
    header, data = whole[4 : -words.nbytes], words.tobytes()
    random, outcomes = np.random.default_rng(seed), collections.Counter()
    with warnings.catch_warnings(action="error"):
        for case in range(cases):
            try:
                batch = decode(damaged(header, data, random))
            except MalformedError as error:
                outcomes["".join(filter(str.isalpha, str(error)))] += 1
            else:
                check(batch, case % 100 == 0)
                outcomes["accepted"] += 1
    return outcomes
