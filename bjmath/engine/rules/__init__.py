"""The engine's one reading of the rules. No other part of the engine reads a field of `Rules`.

player.py defines the player's actions, pays.py and bonuses.py what a finished hand wins, and
dealer.py the dealer's draws and who wins a showdown. compiling.py turns them into the arrays that
the rest of the engine works on, and histories.py and chart_rows.py find a hand in those arrays.
"""
