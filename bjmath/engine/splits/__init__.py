"""How a split is valued.

A split makes two or more hands, but they are worth what one hand is worth under changed weights.
Take 8,8 with resplits up to four hands:

1. The strategy is fixed first, by the backward pass: a split hand resplits whenever it may, and
   otherwise chooses as the same cards would unsplit. It does not look at the other hands. (Under
   CDP1 it chooses for a shoe with one pair card fewer, and a counter's choices know that card too.
   `StrategyValues.split_choice` gives whichever holds.)
2. So the cards that the other hands hit are never looked at, and unseen cards change no
   expectation. Only the other hands' second cards matter, and only as "an eight or not", because
   that decides how many hands there are.
3. A finished hand is of one of two kinds. It is UNPAIRED if its second card is not an eight, and
   PAIRED if it is an eight that the limit on splits stops from being split again.
4. The expected total of all the hands is the sum over the two kinds of one hand's value, with the
   weight of every multiset multiplied by a factor. The factor adds up the ways in which the other
   hands can draw their second cards from what that multiset leaves (resplits/factors.py).
5. The value is then a sum over one hand's steps of orders times payoff times the changed weight.
   gains.py arranges it so that only the hands which draw are needed, and so that a split which
   cannot beat its rival is dropped early.

Where the new hands get free bets, steps 3 to 5 are done twice: for the first hand, and for all the
later ones (starts.py). BB1 adds one term that is not a sum over the hands (shared_loss.py).

resplits/other_hands.py has step 4 in a more general form, for the variance, the polynomial and
shoes known by their count.
"""
