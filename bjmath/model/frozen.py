"""The immutable mapping in which results hold their figures."""

from typing import TypeVar

from immutabledict import immutabledict

K = TypeVar("K")
V = TypeVar("V")


class FrozenMap(immutabledict[K, V]):
    """A mapping that cannot change, can be hashed and pickled, and prints like a plain dict."""

    def __repr__(self) -> str:
        return repr(dict(self))

    def __setstate__(self, state: dict[str, dict[K, V]]) -> None:
        """Only pickles from the first release have a state. Without this they would load empty."""
        self._dict.update(state["_items"])
