"""Students write the algorithm and hand it in, and a teacher marks it."""
