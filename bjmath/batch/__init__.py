"""Pricing very many shoes."""

from bjmath.batch.drawing import random_shoes
from bjmath.batch.hands import hand_many
from bjmath.batch.many import ev_many

__all__ = ["ev_many", "hand_many", "random_shoes"]
