"""Measurements, printed as ratios from one run. They are not tests; docs/benchmarks.md has the method."""
