"""A session of the terminal game: its rounds, the bankroll, and the player's mistakes."""

from fractions import Fraction

from bjmath.cli.playing.hints import DECLINE, INSURE
from bjmath.cli.playing.players import Chooser, Decision, PlayerLeft
from bjmath.cli.playing.screen import Misplay, Screen
from bjmath.cli.playing.terms import SessionTerms
from bjmath.simulation import Table
from bjmath.simulation.round_record import Hand, Round

_FINEST_PAYOUT = 10**6


class PlaySession:
    """Deals rounds to one player, and offers only the choices that the bankroll covers."""

    def __init__(
        self, table: Table, player: Chooser, terms: SessionTerms, screen: Screen, hints: bool
    ) -> None:
        self._table, self._player, self._terms, self._screen = table, player, terms, screen
        self._hints = hints
        self._rounds, self._won = 0, Fraction(0)
        self._mistakes: list[Misplay] = []
        self._unjudged = 0

    def run(self) -> None:
        """Play to the end. Whenever the player leaves, Ctrl-C included, the summary is shown."""
        try:
            while not (ending := self._terms.ending(self._won, self._rounds)):
                self._play_round()
        except (PlayerLeft, KeyboardInterrupt) as leaving:
            self._sum_up("You leave the table. The round in play does not count.")
            if isinstance(leaving, KeyboardInterrupt):
                raise
        else:
            self._sum_up(ending if self._terms.rounds != 1 else "")

    @property
    def _funds(self) -> Fraction | None:
        return self._terms.funds(self._won)

    def _play_round(self) -> None:
        table, screen, stake = self._table, self._screen, self._terms.stake
        seen = table.play_round()
        screen.begin_round(seen, stake, self._funds)
        if seen.shuffled and self._rounds:
            screen.say("The cards are shuffled.", style="dim")
        screen.catch_up(seen)
        while seen.turn:
            choice = self._decide(seen, seen.turn)
            seen = table.choose(choice) if seen.options else table.insure(choice == INSURE)
            screen.catch_up(seen)
        won = stake * Fraction(seen.boxes * seen.net_win()).limit_denominator(_FINEST_PAYOUT)
        self._rounds, self._won = self._rounds + 1, self._won + won
        screen.show_result(seen, stake, won)

    def _decide(self, seen: Round, hand: Hand) -> str:
        costs: dict[str, float] = {action: seen.added_stake(action) for action in seen.options}
        costs = costs or {DECLINE: 0, INSURE: seen.insurance_stake}
        choices = [choice for choice, cost in costs.items() if self._can_cover(seen, cost)]
        if too_dear := [choice for choice in costs if choice not in choices]:
            self._screen.say(f"Your bankroll is too small to {' or '.join(too_dear)}.")
        if len(choices) == 1:
            return choices[0]

        decision = Decision(seen, hand, self._table.shoe, choices)
        self._screen.show_turn(seen, hand)
        if self._hints:
            self._screen.show_hint(seen, decision.hint, choices, self._funds is not None)
        choice = self._player(decision)
        if self._hints:
            self._judge(decision, choice)
        return choice

    def _can_cover(self, seen: Round, added_stakes: float) -> bool:
        """Whether the bankroll covers this many stakes beside those already on the table."""
        needed = Fraction(seen.staked() + added_stakes) * self._terms.stake
        return self._funds is None or needed <= self._funds

    def _judge(self, decision: Decision, choice: str) -> None:
        if choice not in decision.hint.evs:
            self._unjudged += 1
        elif decision.hint.cost(choice):
            self._mistakes.append(Misplay(decision.seen, decision.hand, choice, decision.hint))

    def _sum_up(self, ending: str) -> None:
        self._screen.say(f"\n{ending}" if ending else "")
        self._screen.show_summary(self._rounds, self._won, self._funds)
        if self._hints:
            self._screen.show_mistakes(self._mistakes, self._unjudged, self._terms.stake)
