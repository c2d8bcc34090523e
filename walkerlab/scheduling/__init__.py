"""Sharing the machine's cores and memory between runs, studies and test episodes."""
