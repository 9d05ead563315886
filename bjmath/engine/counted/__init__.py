"""Shoes of which only the running count and the number of cards dealt are known."""
