"""The form in which a rule is declared: its topic, and a token with words for each value."""

from collections.abc import Callable
from dataclasses import field
from enum import Enum, auto
from typing import Any, NamedTuple

RulesTest = Callable[[Any], bool]
"""A test of a `Rules`."""


def always(rules: Any) -> bool:
    """The test that every game passes."""
    return True


class Family(Enum):
    """Which games `bjmath effects` tries a token in."""

    CASINO = auto()
    VARIANT = auto()
    """Games that are a casino's variant already, such as Spanish 21."""
    HOME = auto()
    """Games of hitting and standing, and those with such a rule already."""
    NONE = auto()
    """It makes another game, or changes no edge."""


class Token(NamedTuple):
    """One value of a rule, as the shorthand spells it and in words."""

    text: str
    sentence: str
    """A description that stands alone, such as "Dealer hits soft 17"."""
    phrase: str | Callable[[Any], str] | None = None
    """Shorter words to follow the topic, such as "hits soft 17". None uses the sentence, and ""
    leaves the rule off the list of a game's rules."""
    value: Any = ...
    """The field's value, if that is not `text`."""
    family: Family | None = None
    """If it is not its rule's."""
    applies: RulesTest = always
    """The games in which it means anything, and so is described."""
    in_name: bool = True
    """False where it is so usual that a game's short name leaves it out."""

    @property
    def meaning(self) -> Any:
        """The field's value."""
        return self.text if self.value is ... else self.value


class Rule(NamedTuple):
    """All that is declared of a field of `Rules`."""

    topic: str
    """The heading that it is listed under. Rules may share one."""
    tokens: tuple[Token, ...]
    """The values that forms offer and `bjmath effects` tries."""
    family: Family = Family.CASINO
    is_classic: bool = False
    """Whether casinos vary it in the classic game. The shorthand spells out only such defaults."""
    applies: RulesTest = always
    tried: RulesTest = always
    """The games in which it is described, and those in which a change to it is tried."""
    pattern: str = ""
    """For a whole number, the token with {} in its place."""
    describe: Callable[[Any], list[Token]] | None = None
    """The tokens of a value that `tokens` lacks."""

    def tokens_of(self, value: Any) -> list[Token]:
        """The tokens that spell a value."""
        listed = [token for token in self.tokens if token.meaning == value]
        return listed or (self.describe(value) if self.describe else [])


def rule(default: Any, topic: str, *tokens: Token, compare: bool = True, **options: Any) -> Any:
    """A field of `Rules`. The options are those of `Rule`."""
    return field(default=default, compare=compare, metadata={Rule: Rule(topic, tokens, **options)})
