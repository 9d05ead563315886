"""Fast sums of weights over fixed lists of multisets. Nothing here knows about blackjack."""
