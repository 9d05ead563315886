"""Pricing very many shoes."""

from bjmath.batch.many import ev_many

__all__ = ["ev_many"]
