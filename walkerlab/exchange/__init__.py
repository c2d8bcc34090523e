"""Policies and logs from other tools, and our policies for them."""
