"""The engine, the rational checker and the simulator, held to one another."""

from bjmath.verification.comparing import verify
from bjmath.verification.results import Comparison, Verification

__all__ = ["Comparison", "Verification", "verify"]
