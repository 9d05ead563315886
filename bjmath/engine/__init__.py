"""The exact engine. docs/method.md explains it.

Two conventions hold throughout. Ranks and up-cards are array positions, 0 for the ace to 9 for
the ten. A value is a *weighted return*: what comes back to the player, stake included, times the
chance W of drawing the hand and the up-card in one given order.
"""
