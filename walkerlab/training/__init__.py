"""The one training loop, and how it chooses the best actor."""
