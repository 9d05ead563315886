"""Rules and chart rows in the words that a player uses."""

from bjmath.model.chart import LEGEND, ROWS, Chart
from bjmath.model.rules import Rules

BLOCKS = {
    heading: tuple(row for row in ROWS if row.startswith(kind))
    for kind, heading in {"hard": "Hard totals", "soft": "Soft totals", "pair": "Pairs"}.items()
}

_MEANINGS = {
    "H17": "Hits soft 17",
    "S17": "Stands on soft 17",
    "LEVEL": "Draws until level with the player",
    "AHEAD": "Draws until ahead of the player",
    "DOA": "On any two cards",
    "D9": "On hard 9 to 11",
    "D10": "On hard 10 and 11",
    "ND": "Not allowed",
    "NS": "Not allowed",
    "LS": "Late",
    "ES": "Early",
    "ES10": "Early, but not against an ace",
    "ES10 LS": "Early, but late against an ace",
    "PEEK": "The dealer peeks for blackjack",
    "OBO": "No peek; a blackjack takes the original bet only",
    "ENHC": "No peek; a blackjack takes every bet",
}
# The tokens that casinos do not use, each with its topic. Their usual values go unsaid.
_UNUSUAL = {
    "ACE1": ("Aces", "Count 1"),
    "ACE11": ("Aces", "Count 11"),
    "TIELOSE": ("Ties", "Lose"),
    "TIEWIN": ("Ties", "Win"),
    "WINBJ": ("Wins at once", "A blackjack"),
    "WIN21": ("Wins at once", "Any 21"),
    "STAND21": ("A drawn 21", "Must stand"),
    "PBJ21": ("Player's blackjack", "Ranks as a plain 21"),
    "DBJ21": ("Dealer's blackjack", "Ranks as a plain 21"),
}


def row_label(row: str) -> str:
    """A row's name under its block's heading: "16" or "8,8"."""
    kind, name = row.split()
    return f"{name},{name}" if kind == "pair" else name


def legend(chart: Chart) -> dict[str, str]:
    """The meaning of each code that the chart uses."""
    used = set(chart.codes.values())
    return {code: words for code, words in LEGEND.items() if code in used}


def signed(value: float, places: int) -> str:
    """With a true minus sign, and with no sign on what rounds to zero."""
    text = f"{value:+.{places}f}"
    return text.replace("-", "\N{MINUS SIGN}") if float(text) else text[1:]


def rules_in_words(rules: Rules) -> dict[str, str]:
    """Each topic but the decks, and what the rules say about it."""
    words = {"Dealer": _MEANINGS[rules.dealer], "Doubling": _MEANINGS[rules.doubling]}
    if rules.splits != 0 and rules.doubling != "ND":
        words["Doubling"] += f", {'also' if rules.double_after_split else 'not'} after a split"
    words |= _splitting(rules)
    words["Surrender"] = _MEANINGS[rules.surrender]
    words["Hole card"] = (
        _MEANINGS[rules.hole_card] if rules.dealer_blackjack == "DBJ" else "No peek"
    )
    pays = rules.blackjack_pays
    words["Blackjack"] = f"Pays {pays.numerator} to {pays.denominator}"
    if rules.charlie:
        words["Charlie"] = f"{rules.charlie} cards unbusted win"
    return words | dict(_UNUSUAL[token] for token in str(rules).split() if token in _UNUSUAL)


def _splitting(rules: Rules) -> dict[str, str]:
    if rules.splits == 0:
        return {"Splitting": "Not allowed"}
    aces = [
        "May hit" if rules.hit_split_aces else "One card each",
        *(["may double"] if rules.double_split_aces else []),
        "may resplit" if rules.resplit_aces else "no resplit",
    ]
    hands = "Without limit" if rules.splits is None else f"Up to {rules.splits + 1} hands"
    return {"Splitting": hands} | ({} if rules.aces == "ACE11" else {"Split aces": ", ".join(aces)})
