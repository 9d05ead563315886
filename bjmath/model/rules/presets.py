"""Well-known games that can be asked for by name in place of their rules."""

from typing import NamedTuple


class Preset(NamedTuple):
    """A named game's rules in shorthand, and a line that says what game it is."""

    shorthand: str
    description: str


_HIT_OR_STAND = "ND NDAS SPL0 ENHC 1:1 DBJ21"
_LIVE_TABLE = "8D S17 NDAS SPL1 PEEKA"

PRESETS = {
    "vegas-strip": Preset("6D S17 DAS RSA LS", "The better shoe game of the Las Vegas Strip"),
    "vegas-shoe": Preset("6D H17 DAS LS", "The common American shoe game"),
    "downtown": Preset("2D H17 DAS", "Double deck, as in downtown Las Vegas"),
    "atlantic-city": Preset("8D S17 DAS LS", "The classic Atlantic City game"),
    "reno": Preset("1D H17 D10 NDAS", "Single deck, doubling on 10 and 11 only"),
    "european": Preset("6D S17 D9 DAS ENHC", "No hole card, doubling on 9 to 11"),
    "australian": Preset(
        "8D S17 D9 DAS SPL1 BB1", "No hole card, and a blackjack takes busted bets and one more"
    ),
    "evolution": Preset(_LIVE_TABLE, "Evolution's live table, which peeks under an ace only"),
    "infinite-bj": Preset(
        f"{_LIVE_TABLE} CHARLIE6 CHARLIEWINS", "Infinite Blackjack: that table, and six cards win"
    ),
    "power-bj": Preset(
        "8D S17 DAS SPL1 SPANISH NO9S DX4",
        "Power Blackjack: no nines or ten-spots, and quadruple down",
    ),
    "spanish21": Preset(
        "6D H17 SPANISH DAN RESCUE RSA HSA DSA LS WIN21 BONUS21",
        "Spanish 21: no ten-spots, a 21 always wins, and some 21s pay a bonus",
    ),
    "free-bet": Preset(
        "6D H17 RSA PUSH22 FREEDOUBLE FREESPLIT",
        "Free Bet: free doubles and splits, but a dealer's 22 pushes",
    ),
    "double-exposure": Preset(
        "6D S17 D9 NDAS SPL1 EXPOSED TIELOSE WINBJ 1:1",
        "Double Exposure: both of the dealer's cards show, but ties lose",
    ),
    "switch": Preset(
        "6D H17 PUSH22 SWITCH 1:1", "Blackjack Switch: two hands may swap their second cards"
    ),
    "simple21": Preset(
        f"1D LEVEL ACE11 TIELOSE WIN21 {_HIT_OR_STAND}",
        "Aces are 11, any 21 wins at once, the dealer draws level and wins ties",
    ),
    "simple21-soft": Preset(
        f"1D LEVEL TIELOSE WIN21 {_HIT_OR_STAND}", "simple21 with aces 1 or 11"
    ),
    "simple21-draw": Preset(
        f"1D AHEAD TIELOSE WIN21 {_HIT_OR_STAND}",
        "simple21-soft with a dealer who draws on a tie",
    ),
    "spectrum": Preset(
        f"1D LEVEL WINBJ STAND21 {_HIT_OR_STAND}",
        "A two-card 21 wins at once, the dealer draws level, ties push",
    ),
    "gymnasium": Preset(f"INF S17 {_HIT_OR_STAND}", "Gymnasium's Blackjack-v1 (sab=True)"),
}
