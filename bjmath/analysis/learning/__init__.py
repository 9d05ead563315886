"""Reinforcement learning: values.py has the exact action values, and policies.py reads a policy."""

from bjmath.analysis.learning.values import ActionValues, Values, action_values

# Pickles saved by the first release look for the two classes here.
__all__ = ["ActionValues", "Values", "action_values"]
