"""The model of a shoe's life: one round starts at the top, and the rest at any depth alike."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Real

import numpy as np

from bjmath.engine.counted import MixedSource, group_by_tag, mixed_sources
from bjmath.engine.dealt import count_factors
from bjmath.engine.tables import tables_for
from bjmath.game import Game
from bjmath.model.counts import MOST_COUNTED_CARDS, CountMethod
from bjmath.model.errors import InputError, quoted, require_callback

Progress = Callable[[float], object]
"""Called with the share of the work that is done, from 0 to 1."""

FEWEST_CARDS_LEFT = 13
_SAMPLED_DEPTHS = 18
_RARE_STATE = 1e-9
_CARDS_A_ROUND = 5.4  # for one player and the dealer


@dataclass(frozen=True)
class Depths:
    """EVs are averaged over `sampled`, which stand for every depth before the cut card."""

    game: Game
    method: CountMethod
    penetration: float

    def __post_init__(self) -> None:
        shoe = self.game.shoe
        if shoe.count or shoe.size > MOST_COUNTED_CARDS:
            raise InputError(f"counting needs a known shoe of at most {MOST_COUNTED_CARDS} cards")
        if shoe.size <= FEWEST_CARDS_LEFT:
            raise InputError(f"counting needs a shoe of more than {FEWEST_CARDS_LEFT} cards")
        most = 1 - FEWEST_CARDS_LEFT / shoe.size
        inside = isinstance(self.penetration, Real) and 0 < self.penetration <= most + 1e-9
        if not inside:
            raise InputError(
                f"the penetration is the share of the shoe that is dealt: above 0 and at most "
                f"{int(1000 * most) / 1000:g}, which leaves {FEWEST_CARDS_LEFT} cards, "
                f"not {quoted(self.penetration)}"
            )

    @property
    def size(self) -> int:
        return int(self.game.shoe.size)

    @property
    def cut_card(self) -> int:
        return max(round(self.penetration * self.size), 1)

    @property
    def shares(self) -> np.ndarray:
        """The share of rounds that start at each depth before the cut card."""
        # A round stands for the depths within half a round of it, and the first is always at 0.
        rounds = (np.arange(self.cut_card) > _CARDS_A_ROUND / 2) / _CARDS_A_ROUND
        rounds[0] = 1
        return rounds / rounds.sum()

    @property
    def sampled(self) -> list[int]:
        steps = min(_SAMPLED_DEPTHS, self.cut_card)
        return np.searchsorted(self.shares.cumsum(), (np.arange(steps) + 0.5) / steps).tolist()

    @property
    def tags(self) -> tuple[int, ...]:
        return self.method.system.whole_tags

    @property
    def running(self) -> np.ndarray:
        """Every running count, in whole tags."""
        return np.array(group_by_tag(np.array(self.game.shoe.counts), self.tags)[1].counts)

    def chances(self, depths: list[int]) -> np.ndarray:
        """chance[depth, running count] of a round that starts there."""
        _, groups = group_by_tag(np.array(self.game.shoe.counts), self.tags)
        nothing = np.zeros((1, len(groups.tags)), int)
        by_depth = [count_factors(groups, nothing, dealt, groups.counts, 1)[0] for dealt in depths]
        return np.array(by_depth) / len(depths)

    def counts(self, depths: list[int], tags_seen: int = 0, cards_seen: int = 0) -> np.ndarray:
        """count[depth, running count] that the player acts on, once more cards are seen."""
        running = self.running + tags_seen
        return np.array([self.method.count(running, self.size - n - cards_seen) for n in depths])

    def usual_counts(self, rarest: float, cards_seen: int = 0) -> range:
        """From the lowest to the highest count whose chance is at least `rarest`."""
        counts, chances = self.counts(self.sampled, 0, cards_seen), self.chances(self.sampled)
        totals = np.bincount((counts - counts.min()).ravel(), chances.ravel())
        usual = np.flatnonzero(totals >= rarest) + counts.min()
        return range(usual[0], usual[-1] + 1)

    def sources(self, members: np.ndarray, progress: Progress | None) -> Iterator[MixedSource]:
        """A source for each members[source, sampled depth, running count] of states to mix."""
        shares = (members & (self.chances(self.sampled) > _RARE_STATE)) / len(self.sampled)
        tables, counts = tables_for(self.game.rules), np.array(self.game.shoe.counts)
        require_callback(progress, "progress")
        for done, source in enumerate(
            mixed_sources(tables, counts, self.tags, self.sampled, shares)
        ):
            yield source
            if progress:
                progress((done + 1) / len(shares))

    def __str__(self) -> str:
        return f"{self.method}, modelled for rounds that start before card {self.cut_card}"
