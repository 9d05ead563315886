"""The simulator: real cards from a shuffled shoe. It shares only the model with the engine."""
