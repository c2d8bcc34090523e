"""Timings and searches. Run each as `python -m benchmarks.NAME`; see docs/benchmarks.md."""
