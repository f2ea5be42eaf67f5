from web.fuzzing import fuzz


def test_the_decoder_of_the_pages_batches_survives_fuzzing():
    outcomes = fuzz(30_000, seed=1)
    assert outcomes["accepted"] > 5000
    assert len(outcomes) == 13  # it met every reason for a refusal
