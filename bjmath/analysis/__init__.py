"""Questions that build on a game's exact figures: counting, risk, batches, audits and checks."""
