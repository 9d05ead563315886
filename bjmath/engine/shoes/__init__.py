"""The probability of drawing some cards, from a known shoe or from one known by its count."""
