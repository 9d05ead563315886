"""The rules as a form offers them: for each field of `Rules`, its tokens in plain words."""

from typing import NamedTuple

from bjmath.model import shorthand
from bjmath.model.rule_words import RULE_WORDS, words_in_shorthand
from bjmath.model.rules import Rules

_SETTINGS = [(words, *shorthand.read(words.token).popitem()) for words in RULE_WORDS]


class RuleChoice(NamedTuple):
    """The values that one field can take."""

    field: str
    topic: str
    options: dict[str, str]
    """The sentence for each token."""
    chosen: str
    is_classic: bool
    """Whether casinos vary it in the classic game, and not only in variants and home games."""


def rule_choices(rules: Rules) -> list[RuleChoice]:
    """A choice for each field. A value that `RULE_WORDS` lacks, such as 3D, is added to its own."""
    fields = dict.fromkeys(field for _, field, _ in _SETTINGS)
    return [_choice(field, getattr(rules, field)) for field in fields]


def _choice(field: str, value: object) -> RuleChoice:
    listed = [(words, meant) for words, sets, meant in _SETTINGS if sets == field]
    options = {words.token: words.sentence for words, _ in listed}
    chosen = next((words.token for words, meant in listed if meant == value), None)
    if chosen is None:
        chosen = shorthand.format_rules({field: value})
        options[chosen] = "; ".join(words.sentence for words in words_in_shorthand(chosen))
    # The shorthand writes a rule of the classic game even where it has its default.
    is_classic = bool(shorthand.format_rules({field: getattr(Rules(), field)}))
    return RuleChoice(field, listed[0][0].topic, options, chosen, is_classic)
