"""Independent truth, for the tests and the benchmarks. See README.md."""
