"""The tabs of the Runs page."""
