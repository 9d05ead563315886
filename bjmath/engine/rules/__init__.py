"""The engine's one reading of the rules. No other part of the engine reads a field of `Rules`.

player.py defines the player's actions and their payoffs, and dealer.py the dealer's draws and who
wins a showdown. compiling.py turns both into the arrays that the rest of the engine works on.
"""
