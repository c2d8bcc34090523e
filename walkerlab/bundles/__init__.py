"""Handing in: a run or a study as one zip, and a leaderboard of what was handed in."""
