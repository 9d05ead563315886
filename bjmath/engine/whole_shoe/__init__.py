"""A shoe that is dealt to a cut card, round after round, for a player who keeps a count."""
