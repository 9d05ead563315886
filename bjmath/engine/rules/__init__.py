"""The engine's one reading of the rules. No other part of the engine reads a field of `Rules`.

player.py defines the player's actions, pays.py and bonuses.py what a finished hand wins, and
dealer.py the dealer's draws and who wins a showdown. building.py makes the graph from them, and
compiling.py adds the other arrays that the rest of the engine works on. histories.py and
chart_rows.py find a hand in those arrays.
"""
