import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from locotune.recorder.web.batch import decode
from locotune.recorder.web.timeline import Timeline
from web.client import frames, inputs_of, pack, poses_of
from web.fuzzing import fuzz


def test_the_decoder_survives_fuzzing():
    outcomes = fuzz(600, seed=0)
    assert outcomes["accepted"] > 100
    assert len(outcomes) > 10


@given(st.integers(0, 2**32), st.sets(st.integers(1, 59), max_size=6))
def test_a_take_is_the_same_wherever_its_batches_are_cut(seed, cuts):
    random = np.random.default_rng(seed)
    times = random.choice([0.01, 0.02, 0.12, 0.4], 60, p=[0.8, 0.1, 0.05, 0.05]).cumsum()
    words = frames(times, joints=True)
    words[:, 6] = random.random(60) < 0.05
    poses_of(words)[:, 1:3, 0] = 3 * ((random.random((60, 2)) < 0.1).cumsum(axis=0) % 2)
    inputs_of(words)[..., 5] = random.random((60, 2)) < 0.5

    def take(parts):
        timeline = Timeline(1)
        made = [timeline.extend(decode(pack(part)).frames, False) for part in parts]
        events = sorted(event for _, own in made for event in own)
        return b"".join(samples.tobytes() for samples, _ in made), events

    assert take(np.split(words, sorted(cuts))) == take([words])
