"""The few depths and running counts at which a shoe is analysed, and how the rest follow from them.

A figure of a shoe known by its count changes slowly. At one depth it is close to a polynomial in
the mean tag of the cards left, and at one mean tag it is nearly a straight line in 1 / cards left.
So the *nodes* lie in a few layers of one depth each. A layer's counts are the quantiles of Gauss's
quadrature, which keeps a mean over the counts nearly exact.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

_FIRST_GAP = 0.0025  # in 1 / cards left, between the top of the shoe and the next layer
_NODES_IN_DEEPEST, _NODES_IN_OTHERS = 9, 7


class Node(NamedTuple):
    """A depth, and a running count's position in the table of chances."""

    depth: int
    column: int


class Nodes:
    """The nodes for chances[depth, column], where tags_left[column] are in a shoe of `size` cards.

    The first node is the full shoe, and each layer goes outwards from its commonest count.
    """

    def __init__(self, chances: np.ndarray, tags_left: np.ndarray, size: int) -> None:
        self._tags_left, self._size = tags_left, size
        span = 1 / (size - len(chances) + 1) - 1 / size
        steps = np.linspace(0, 1, 1 + math.ceil(math.sqrt(span / _FIRST_GAP)))
        self.depths = np.unique((size - 1 / (1 / size + span * steps**2)).round().astype(int))
        self.all: list[Node] = []
        for depth in self.depths.tolist():
            wanted = _NODES_IN_DEEPEST if depth == self.depths[-1] else _NODES_IN_OTHERS
            shares = [NormalDist().cdf(z) for z in sorted(hermegauss(wanted)[0], key=abs)]
            columns = np.searchsorted(chances[depth].cumsum(), shares).tolist()
            self.all += [Node(depth, column) for column in dict.fromkeys(columns)]

        depth, column = np.array(self.all).T
        self._mean_tags = tags_left[column] / (size - depth)
        self._layers = [np.flatnonzero(depth == each) for each in self.depths]
        self._corrections = {smooth: self._correct_layers(smooth) for smooth in (False, True)}

    def weights(self, depth: int, smooth: bool = True) -> np.ndarray:
        """weight[column, node] that each node's figure has in a figure at this depth.

        A figure that is not `smooth`, as where indices change the play, gets straight lines between
        the counts. Past the outermost counts it stays level.
        """
        mean_tags = self._tags_left / (self._size - depth)
        places = 1 / (self._size - self.depths)
        weights = np.zeros((len(mean_tags), len(self.all)))
        for layer, correction in enumerate(self._corrections[smooth]):
            share = 1.0
            if layer + 1 < len(places):
                to_next = places[layer + 1] - 1 / (self._size - depth)
                share = min(to_next / (places[layer + 1] - places[layer]), 1)
            # Past the deepest layer, the last straight line goes on.
            if share > 0 or layer + 2 == len(places):
                weights += share * self._across(layer, mean_tags, smooth) @ correction
        return weights

    def spread(self, figures: np.ndarray, smooth: bool = True) -> np.ndarray:
        """figure[depth, column] down to the deepest layer, from figures[node]."""
        return np.array([self.weights(n, smooth) @ figures for n in range(self.depths[-1] + 1)])

    def _correct_layers(self, smooth: bool) -> list[np.ndarray]:
        """For each layer, weight[its node, node] of how far it differs from the layer below.

        A deeper layer spans more counts, so it also gives the shape of the tails above it.
        """
        found: dict[int, np.ndarray] = {}
        for layer, nodes in reversed(list(enumerate(self._layers))):
            below = (self._across(n, self._mean_tags[nodes], smooth) @ found[n] for n in found)
            found[layer] = np.eye(len(self.all))[nodes] - sum(below)
        return list(found.values())[::-1]

    def _across(self, layer: int, mean_tags: np.ndarray, smooth: bool) -> np.ndarray:
        """weight[position in `mean_tags`, node of the layer]"""
        known = self._mean_tags[self._layers[layer]]
        is_own = np.eye(len(known), dtype=bool)
        if not smooth:
            order = known.argsort()
            return np.array([np.interp(mean_tags, known[order], own[order]) for own in is_own]).T
        offsets = mean_tags.clip(known.min(), known.max())[:, None, None] - known
        gaps = np.where(is_own, 1, known[:, None] - known)
        return np.where(is_own, 1, offsets / gaps).prod(axis=2)  # Lagrange's polynomials.
