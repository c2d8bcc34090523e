"""Test episodes in Gymnasium: record one, score many, disturb them."""
