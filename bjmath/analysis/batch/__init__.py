"""Pricing very many shoes."""

from bjmath.analysis.batch.drawing import random_shoes
from bjmath.analysis.batch.hands import hand_many
from bjmath.analysis.batch.many import ev_many

__all__ = ["ev_many", "hand_many", "random_shoes"]
