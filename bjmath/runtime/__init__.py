"""What compiled code needs and blackjack does not: numba's settings, vectors and threads."""
