"""The engine's one reading of the rules. The rest of the engine works on the arrays made here.

    table.py      what the player knows of the dealer's cards, the peek, what a blackjack takes
    player.py     what a hand may do, in the words of situations.py
    dealer.py     when the dealer draws
    showdown.py   what a hand that stands is paid against each of the dealer's totals
    pays.py       what each finished hand wins, with the bonuses of bonuses.py

building.py makes the graph from those, and compiling.py adds the arrays that go with it. The other
files look things up in them.
"""
