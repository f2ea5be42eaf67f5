import os


def test_hundreds_of_random_laws_agree_with_their_plain_python(run_tests):
    more = os.environ | {"LOCOTUNE_RANDOM_LAWS": "300"}
    run_tests("tests/test_interpreter.py", "-k", "a_random_law", env=more)
