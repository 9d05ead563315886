"""The ways in which a split's other hands can draw their second cards, as splits/ needs them."""
