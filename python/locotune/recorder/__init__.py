"""Live capture: a source of samples fills a journal, which is then finished as an HDF5 file."""
