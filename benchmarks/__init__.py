"""Measurements, as ratios from one run. docs/benchmarks.md has the method."""
