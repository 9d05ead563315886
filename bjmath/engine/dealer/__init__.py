"""The dealer's play: the hands that it can end on, and their weights against the player's hands."""
