"""Each module times jobs beside their peers: `python -m benchmarks.NAME --help`."""
