"""The same sweeps as an expert would write them with other tools."""
