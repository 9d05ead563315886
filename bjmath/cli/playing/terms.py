"""The money that a session is played for, and when it ends."""

from dataclasses import dataclass
from fractions import Fraction

from bjmath.model.errors import InputError, positive_number, whole_number

_MOST_ROUNDS = 10**9
_CENT = Fraction(1, 100)


@dataclass(frozen=True)
class SessionTerms:
    """The stake, and the bankroll, goal and number of rounds that can end a session."""

    stake: Fraction
    bankroll: Fraction | None
    """None if the player can cover any bet."""
    goal: Fraction | None
    rounds: int | None
    boxes: int
    """How many hands a round starts with, each with a stake."""

    @classmethod
    def checked(
        cls,
        stake: float,
        bankroll: float | None,
        goal: float | None,
        rounds: int | None,
        boxes: int,
    ) -> "SessionTerms":
        """The terms from the command's options, refused if no session could be played on them."""
        bet = _money(stake, "the stake")
        start = None if bankroll is None else _money(bankroll, "the bankroll")
        target = None if goal is None else _money(goal, "the goal")
        if start is None and target is not None:
            raise InputError("--goal is a bankroll to reach: give --bankroll too")
        if start is not None and start < bet * boxes:
            stakes = "a stake" if boxes == 1 else f"{boxes} stakes"
            raise InputError(
                f"a bankroll of {dollars(start)} cannot cover {stakes} of {dollars(bet)}: "
                "raise --bankroll or lower --stake"
            )
        if start is not None and target is not None and target <= start:
            raise InputError(f"the goal must be above the bankroll of {dollars(start)}")
        if rounds is not None:
            rounds = whole_number(rounds, "the number of rounds", 1, _MOST_ROUNDS)
        return cls(bet, start, target, rounds, boxes)

    def funds(self, won: Fraction) -> Fraction | None:
        """The bankroll after winning this much, or None if there is no bankroll."""
        return None if self.bankroll is None else self.bankroll + won

    def ending(self, won: Fraction, rounds: int) -> str | None:
        """Why play stops here, if it does."""
        funds = self.funds(won)
        if funds is not None and self.goal is not None and funds >= self.goal:
            return f"You have reached the goal of {dollars(self.goal)}."
        if funds is not None and funds < self.stake * self.boxes:
            return "You cannot cover the stake." if funds else "You are out of money."
        return "That was the last round." if rounds == self.rounds else None


def dollars(amount: Fraction | float) -> str:
    """Whole dollars or cents, and fractions of a cent where there are any."""
    digits = f"{float(amount):,.4f}".removesuffix("00")
    return "$" + digits.removesuffix(".00")


def _money(value: float, name: str) -> Fraction:
    # Through text, so that ten stakes of 0.1 use up a bankroll of 1 exactly.
    amount = Fraction(str(positive_number(value, name, most=1e9)))
    if amount % _CENT:
        raise InputError(f"{name} must be a whole number of cents, not {value}")
    return amount
