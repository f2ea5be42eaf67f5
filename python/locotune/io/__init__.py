"""Files: recordings of every format, locotune's own, and the logs of games."""
