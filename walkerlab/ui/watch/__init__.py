"""The tabs of the Watch page."""
