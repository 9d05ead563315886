"""Checks the engine, the rational checker and the simulator against one another."""

from bjmath.analysis.verification.comparing import verify
from bjmath.analysis.verification.results import Comparison, Verification

__all__ = ["Comparison", "Verification", "verify"]
