"""Reinforcement learning: values.py has the exact action values, and policies.py reads a policy."""

from bjmath.analysis.learning.values import action_values

__all__ = ["action_values"]
