"""The tabs of the Learn page."""
