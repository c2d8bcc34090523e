"""Grids of runs over several seeds, their statistics, and the claims that they test."""
