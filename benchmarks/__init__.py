"""Measurements on public corpora; see docs/benchmarks.md."""
