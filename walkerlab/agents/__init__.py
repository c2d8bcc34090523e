"""The learning algorithms, the parts that they are made of, and additions to them."""
